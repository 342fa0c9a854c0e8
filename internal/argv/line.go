// Package argv turns a tool call's arguments into the command line that a
// person would type.
package argv

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/bifold/bifold/internal/suggest"
)

// ConfirmName is the argument that gates a call. It never reaches the command line.
const ConfirmName = "confirm"

// Type is the JSON Schema type of a value, or of each item of a list.
type Type string

// The types that a flag or positional can have.
const (
	String  Type = "string"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
)

// Param is one argument of a tool.
type Param struct {
	Name string
	// Flag is the flag's name, or empty for a positional.
	Flag     string
	Help     string
	Type     Type
	Required bool
	List     bool
	// CSV marks a list whose parser splits each value at commas.
	CSV      bool
	Unsigned bool
	Choices  []string
	Default  any
	Example  string
}

// Line is the shape of one tool's command line.
type Line struct {
	Path    []string
	Preset  []string
	Params  []Param
	Confirm bool
}

// Refusal says why arguments make no command line.
type Refusal struct{ Message, Remedy string }

func (r *Refusal) Error() string { return r.Message }

func refuse(remedy, format string, args ...any) *Refusal {
	return &Refusal{Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// ArgumentName is the name under which a flag is offered.
func ArgumentName(flag string) string { return strings.ReplaceAll(flag, "-", "_") }

// FlagName is the name in "--name=value" or "--name", and "" for any other argument.
func FlagName(argument string) string {
	name, _, _ := strings.Cut(argument, "=")
	if name, isFlag := strings.CutPrefix(name, "--"); isFlag {
		return name
	}
	return ""
}

// Validate reports a shape in which two arguments could be confused.
func (l Line) Validate() error {
	for _, preset := range l.Preset {
		if FlagName(preset) == "" {
			return fmt.Errorf("the preset %q is not of the form --name=value", preset)
		}
	}
	taken := map[string]bool{ConfirmName: l.Confirm}
	var previous Param
	for _, param := range l.Params {
		if param.Name == "" || taken[param.Name] {
			return fmt.Errorf("the argument name %q is empty or taken; rename it or withhold the flag", param.Name)
		}
		taken[param.Name] = true
		if param.Flag != "" {
			continue
		}
		if previous.Name != "" && (previous.List || param.Required && !previous.Required) {
			return fmt.Errorf("positional %q cannot follow %q, which is repeated or optional", param.Name, previous.Name)
		}
		previous = param
	}
	return nil
}

// Build gives the path, the presets, each flag as --name=value, then "--" and
// the positionals, so that no value can become a flag or a subcommand.
func (l Line) Build(arguments json.RawMessage) ([]string, error) {
	given, err := l.decode(arguments)
	if err != nil {
		return nil, err
	}
	flags := slices.Clone(l.Preset)
	var positionals []string
	var skipped string
	for _, param := range l.Params {
		values, err := param.values(given[param.Name])
		switch {
		case err != nil:
			return nil, err
		case len(values) == 0 && param.Required:
			return nil, refuse(fmt.Sprintf("Pass %s as %s.", param.Name, param.expected()), "the argument %q is required", param.Name)
		case values != nil && len(values) == 0 && param.Default != nil && !param.CSV:
			return nil, refuse("Pass at least one item, or leave it out to take its default.", "no command line can make the list %q empty", param.Name)
		case param.Flag != "":
			if values != nil { // A list's parser would add the call's values to the preset's.
				flags = slices.DeleteFunc(flags, func(flag string) bool { return FlagName(flag) == param.Flag })
			}
			flags = append(flags, param.Flags(values)...)
		case len(values) == 0:
			skipped = param.Name
		case skipped != "":
			return nil, refuse("Pass both, or neither.", "the argument %q needs %q, which comes before it", param.Name, skipped)
		default:
			positionals = append(positionals, values...)
		}
	}
	line := slices.Concat(l.Path, flags)
	if len(positionals) > 0 {
		line = append(append(line, "--"), positionals...)
	}
	return line, nil
}

// decode checks confirm before anything else, then that every name is known.
func (l Line) decode(arguments json.RawMessage) (map[string]json.RawMessage, error) {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return nil, refuse("Pass arguments as a JSON object of names and values.", "the arguments are not an object")
	}
	if l.Confirm {
		if string(given[ConfirmName]) != "true" {
			return nil, refuse("Make sure that the user wants this, then pass confirm as the JSON value true, not as a string.",
				"this tool needs confirm: true, so nothing was done")
		}
		delete(given, ConfirmName)
	}
	if len(arguments) > 0 && !jsontext.Value(arguments).IsValid() {
		return nil, refuse("Give each argument once, as valid Unicode.", "the arguments repeat a name or hold a broken character, so they would not arrive unchanged")
	}
	names := make([]string, len(l.Params))
	for i, param := range l.Params {
		names[i] = param.Name
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, unknownArgument(name, names)
		}
	}
	return given, nil
}

func unknownArgument(name string, known []string) *Refusal {
	if len(known) == 0 {
		return refuse("Leave it out.", "unknown argument %.80q", name)
	}
	return refuse("The arguments are: "+strings.Join(known, ", ")+".",
		"unknown argument %.80q; the nearest is %q", name, suggest.Nearest(name, known, 1)[0])
}

// Flags spells values so that the flag's parser gives them back.
func (p Param) Flags(values []string) []string {
	if p.CSV && values != nil && len(values) == 0 {
		// This is how a person empties a list that has a default.
		return []string{"--" + p.Flag + "="}
	}
	flags := make([]string, len(values))
	for i, value := range values {
		if p.CSV && (value == "" || strings.ContainsAny(value, ",\"\r\n")) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		flags[i] = "--" + p.Flag + "=" + value
	}
	return flags
}
