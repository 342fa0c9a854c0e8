package scanfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Topic is a matter of style on which a project can have a habit.
type Topic string

// The topics. Topics gives their order.
const (
	TopicIndentation     Topic = "indentation"
	TopicLineWidth       Topic = "line_width"
	TopicLineEndings     Topic = "line_endings"
	TopicQuotes          Topic = "quotes"
	TopicSemicolons      Topic = "semicolons"
	TopicFileNames       Topic = "file_names"
	TopicComponentFiles  Topic = "component_file_names"
	TopicFunctionNames   Topic = "function_names"
	TopicTypeNames       Topic = "type_names"
	TopicConstantNames   Topic = "constant_names"
	TopicVariableNames   Topic = "variable_names"
	TopicImports         Topic = "imports"
	TopicImportExtension Topic = "import_extension"
	TopicBuiltinImports  Topic = "builtin_imports"
	TopicExports         Topic = "exports"
	TopicErrors          Topic = "error_handling"
	TopicTestPlacement   Topic = "test_placement"
	TopicTestNames       Topic = "test_names"
)

// Topics lists every topic in the order in which answers give them.
var Topics = []Topic{
	TopicIndentation, TopicLineWidth, TopicLineEndings, TopicQuotes, TopicSemicolons,
	TopicFileNames, TopicComponentFiles, TopicFunctionNames, TopicTypeNames, TopicConstantNames, TopicVariableNames,
	TopicImports, TopicImportExtension, TopicBuiltinImports, TopicExports,
	TopicErrors, TopicTestPlacement, TopicTestNames,
}

// MixedBelow is the share of the votes under which a majority is no habit.
const MixedBelow = 0.7

// Convention is one habit, counted in the code or set by a formatter.
type Convention struct {
	Topic Topic  `json:"topic"`
	Value string `json:"value"`
	// Count of the Total cases seen follow Value.
	Count      int     `json:"count,omitzero"`
	Total      int     `json:"total,omitzero"`
	Confidence float64 `json:"confidence"`
	Mixed      bool    `json:"mixed,omitzero"`
	// SetBy is the formatter, or the path of its configuration, that decides Value.
	SetBy string `json:"setBy,omitempty"`
}

// fewVotes is the number of votes at which even a unanimous count earns a
// confidence of only one half. It is Anatomia's, so that the two compare.
const fewVotes = 5

// Counted returns the convention that count of total votes support.
func Counted(topic Topic, value string, count, total int) Convention {
	return Convention{
		Topic: topic, Value: value, Count: count, Total: total,
		Confidence: Share(count, total+fewVotes), Mixed: float64(count) < MixedBelow*float64(total),
	}
}

// Share returns part/whole to two places: more would change at every edit.
func Share(part, whole int) float64 {
	return math.Round(100*float64(part)/float64(max(whole, 1))) / 100
}

// IndentValue is the value of TopicIndentation.
func IndentValue(tabs bool, width int) string {
	switch {
	case tabs:
		return "tabs"
	case width <= 0:
		return "spaces"
	}
	return fmt.Sprintf("%d spaces", width)
}

// Habit is a convention together with where it was measured.
type Habit struct {
	Convention
	// Scope is the path of the package, or ScopeRepository.
	Scope string `json:"scope"`
}

// ScopeRepository is the scope of a habit measured over all packages.
const ScopeRepository = "repository"

// ConventionsFor returns the house style of a language in a package: the
// package's own habits and, on other topics, the repository's.
func (s *Scan) ConventionsFor(pkg *Package, language string) []Habit {
	if pkg == nil {
		return nil
	}
	var habits []Habit
	add := func(scope string, conventions []Convention) {
		for _, c := range conventions {
			if !slices.ContainsFunc(habits, func(h Habit) bool { return h.Topic == c.Topic }) {
				habits = append(habits, Habit{c, scope})
			}
		}
	}
	add(pkg.Path, pkg.Conventions[language])
	if use := s.Language(language); use != nil {
		add(ScopeRepository, use.Conventions)
	}
	slices.SortStableFunc(habits, func(a, b Habit) int {
		return cmp.Compare(slices.Index(Topics, a.Topic), slices.Index(Topics, b.Topic))
	})
	return habits
}

// Firm reports whether a convention is clear enough to follow unasked.
func (c Convention) Firm() bool { return !c.Mixed && c.Confidence >= 0.5 }

// Phrase says a convention in a few words, such as "single quotes".
func (c Convention) Phrase() string {
	switch c.Topic {
	case TopicIndentation:
		return "indent with " + c.Value
	case TopicLineWidth:
		return "lines up to " + c.Value
	case TopicSemicolons:
		if c.Value == "never" {
			return "no semicolons"
		}
		return "semicolons"
	case TopicImportExtension:
		if c.Value == "none" {
			return "no extension in imports"
		}
		return c.Value + " in imports"
	case TopicBuiltinImports:
		return c.Value + " on built-in modules"
	case TopicErrors:
		return c.Value
	case TopicTestPlacement:
		return "tests " + c.Value
	case TopicTestNames:
		return "tests named " + c.Value
	}
	return c.Value + " " + strings.ReplaceAll(string(c.Topic), "_", " ")
}

// briefTopics are those on which projects of one language differ most.
var briefTopics = []Topic{
	TopicIndentation, TopicLineWidth, TopicLineEndings, TopicQuotes, TopicSemicolons, TopicFunctionNames,
	TopicImports, TopicImportExtension, TopicErrors, TopicTestPlacement,
}

// Brief returns a file's firmest habits in one line, or "" if none is known.
func (s *Scan) Brief(file string) string {
	var phrases []string
	for _, h := range s.ConventionsFor(s.PackageFor(file), LanguageOf(file).Name) {
		if h.Firm() && slices.Contains(briefTopics, h.Topic) && h.Value != "LF" {
			phrases = append(phrases, h.Phrase())
		}
	}
	return strings.Join(phrases, "; ")
}
