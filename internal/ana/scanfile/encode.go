package scanfile

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/bifold/bifold/internal/ana/project"
)

// lenient lets through what JavaScript's JSON does: a name that is not valid
// UTF-8 or a repeated key must not cost the user a whole scan.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

// blank lists Anatomia's keys in its order, each with the value that stands
// for "not computed", so that its readers find every key they know.
const blank = `{
"schemaVersion":null,"applicationShape":null,"overview":null,"stack":null,"stackProvenance":null,
"versions":null,"files":null,"structure":null,"commands":null,
"git":{"head":null,"branch":null,"commitCount":null,"lastCommitAt":null,"uncommittedChanges":false,
 "contributorCount":null,"defaultBranch":null,"branches":null,"commitFormat":null,"branchPatterns":null,
 "hooks":null,"mergeStrategy":null,"coAuthor":null,"recentActivity":null},
"monorepo":null,"surfaces":null,"externalServices":[],"schemas":{},"secrets":null,"projectProfile":null,
"blindSpots":[],"findings":[],"deployment":null,"patterns":null,"conventions":null,"readme":null,
"documentation":null,"secretFindings":null,"envVarMap":null,"duplicates":null,"circularDeps":null,
"orphanFiles":null,"complexityHotspots":null,
"gitIntelligence":{"churnHotspots":null,"busFactor":null,"coChangeCoupling":null,"bugMagnetFiles":null},
"dependencyIntelligence":null,"technicalDebtMarkers":null,"inconsistencies":null,"conventionBreaks":null,
"aiReadinessScore":null}`

// partlyOurs names the sections of which we compute only some members.
var partlyOurs = []string{"git", "gitIntelligence"}

// Encode writes s as Anatomia does: its key order, two spaces, no final
// newline. Whatever previous, the text of the file being replaced, holds and
// we do not compute is kept. A previous file that is not a JSON object has
// nothing to keep.
func Encode(s *Scan, previous []byte) ([]byte, error) {
	ours, err := json.Marshal(s, lenient)
	if err != nil {
		return nil, fmt.Errorf("encode the scan: %w", err)
	}
	merged := overlay(partlyOurs, []byte(blank), bytes.TrimPrefix(previous, []byte("\uFEFF")), ours)
	if !project.Indentable(merged) {
		return merged, nil
	}
	if err := merged.Indent(lenient, jsontext.WithIndent("  ")); err != nil {
		return nil, fmt.Errorf("encode the scan: %w", err)
	}
	return merged, nil
}

// overlay merges JSON objects. A key stays where it first appears and takes its
// last value, except that the values of the deep keys are merged in turn.
func overlay(deep []string, layers ...jsontext.Value) jsontext.Value {
	var order []string
	values := map[string][]jsontext.Value{}
	for _, layer := range layers {
		for _, m := range members(layer) {
			if values[m.name] == nil {
				order = append(order, m.name)
			}
			values[m.name] = append(values[m.name], m.value)
		}
	}
	out := []byte{'{'}
	for i, name := range order {
		if i > 0 {
			out = append(out, ',')
		}
		value := values[name][len(values[name])-1]
		if slices.Contains(deep, name) && value.Kind() == '{' {
			value = overlay(nil, values[name]...)
		}
		out, _ = jsontext.AppendQuote(out, name) // an invalid byte is replaced, which is all we want
		out = append(append(out, ':'), value...)
	}
	return append(out, '}')
}

type member struct {
	name  string
	value jsontext.Value
}

// members lists an object's members in order, or nothing if it is not a whole object.
func members(object jsontext.Value) []member {
	dec := jsontext.NewDecoder(bytes.NewBuffer(object), lenient)
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	var all []member
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return nil
		}
		name := token.String()
		value, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		all = append(all, member{name, value.Clone()})
	}
	return all
}
