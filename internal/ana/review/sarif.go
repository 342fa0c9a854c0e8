package review

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/bifold/bifold/internal/terminal"
	"github.com/bifold/bifold/internal/version"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// object is a SARIF object. Most have one or two members, too few to be worth a type each.
type object = map[string]any

type rule struct{ id, level, summary, help string }

var (
	brokenImportRule = rule{"broken-import", "error", "A file still uses one that was deleted or moved", "Update the import, or restore the file."}
	missingRule      = rule{"missing-change", "warning", "A file that usually changes with these did not", "Check whether the change calls for an edit there. This is a prediction, with its probability."}
	cycleRule        = rule{"new-cycle", "warning", "The change closes a cycle of imports", "Move what the files share into a module of its own, or load it lazily."}
	findingRule      = rule{"open-finding", "note", "A changed file has an open finding", "Fix it while the file is open, or close it with `ana proof close`."}
)

// sarifText keeps brackets from making links, and braces from making placeholders.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns the report as a SARIF 2.1.0 log, ready to be encoded as JSON.
func (r *Report) SARIF() any {
	results := []object{}
	add := func(rule rule, file string, line int, message string, properties object) {
		result := object{"ruleId": rule.id, "level": rule.level, "message": sarifMessage(message), "locations": []object{r.location(file, line)}}
		if properties != nil {
			result["properties"] = properties
		}
		results = append(results, result)
	}
	for _, b := range r.BrokenImports {
		add(brokenImportRule, b.File, b.Line, "This file "+b.Describe(terminal.Clean)+".", nil)
	}
	for _, s := range r.Missing {
		message := fmt.Sprintf("%s is unchanged, but %s likely to belong to this change: %s.", s.File, Percent(s.Probability), s.Why)
		add(missingRule, s.File, 1, message, object{"probability": s.Probability})
	}
	for _, c := range r.NewCycles {
		add(cycleRule, c.Files[0], c.Line, "This import closes a cycle: "+c.Describe(terminal.Clean)+".", nil)
	}
	for _, f := range r.Findings {
		add(findingRule, f.File, f.Line, f.ID+": "+f.Summary, object{"severity": f.Severity, "provenance": f.Provenance})
	}

	var rules []object
	for _, rule := range []rule{brokenImportRule, missingRule, cycleRule, findingRule} {
		rules = append(rules, object{
			"id": rule.id, "defaultConfiguration": object{"level": rule.level}, "help": object{"text": rule.help},
			"shortDescription": object{"text": rule.summary}, "fullDescription": object{"text": rule.summary + "."},
		})
	}
	notifications := []object{}
	for _, w := range r.Warnings {
		notifications = append(notifications, object{"level": "warning", "descriptor": object{"id": w.Code}, "message": sarifMessage(w.Message)})
	}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "ana", "version": version.String(), "rules": rules}},
		"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}}
}

func sarifMessage(text string) object { return object{"text": sarifText.Replace(terminal.Clean(text))} }

// location is given from the top of the repository, where code hosts look for it.
func (r *Report) location(file string, line int) object {
	uri := url.URL{Path: r.prefix + file}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": uri.String(), "uriBaseId": "%SRCROOT%"},
		"region":           object{"startLine": max(line, 1)},
	}}
}
