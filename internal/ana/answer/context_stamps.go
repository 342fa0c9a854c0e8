package answer

import (
	"encoding/json"

	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// ContextHabit is one convention with its stamp.
type ContextHabit struct {
	scanfile.Habit
	Provenance provenance.Stamp `json:"provenance"`
}

func stampHabits(habits []scanfile.Habit) []ContextHabit {
	stamped := make([]ContextHabit, len(habits))
	for i, h := range habits {
		stamped[i] = ContextHabit{h, provenance.Detected(h.Confidence)}
	}
	return stamped
}

// ContextConventions is scan.json's conventions, each with its stamp.
type ContextConventions struct {
	Naming        map[string]contextFact[scanfile.Naming] `json:"naming,omitempty"`
	Imports       *contextFact[scanfile.Imports]          `json:"imports,omitempty"`
	Indentation   *contextFact[scanfile.Indentation]      `json:"indentation,omitempty"`
	CodePatterns  map[string]json.Marshaler               `json:"codePatterns,omitempty"`
	SampledFiles  int                                     `json:"sampledFiles"`
	DetectionTime float64                                 `json:"detectionTime,omitempty"`
}

// contextFact is an object of the scan with a stamp beside its own members.
type contextFact[T any] struct {
	Fact  T
	Stamp provenance.Stamp
}

// MarshalJSON needs T to be a struct that always writes at least one member.
func (f contextFact[T]) MarshalJSON() ([]byte, error) {
	object, err := json.Marshal(f.Fact)
	if err != nil {
		return nil, err
	}
	stamp, err := f.Stamp.MarshalJSON()
	object = append(object[:len(object)-1], `,"provenance":`...)
	return append(append(object, stamp...), '}'), err
}

func stampConventions(c *scanfile.Conventions) *ContextConventions {
	if c == nil {
		return nil
	}
	stamped := &ContextConventions{
		Naming: map[string]contextFact[scanfile.Naming]{}, CodePatterns: map[string]json.Marshaler{},
		SampledFiles: c.SampledFiles, DetectionTime: c.DetectionTime,
	}
	for kind, naming := range c.Naming {
		stamped.Naming[kind] = contextFact[scanfile.Naming]{naming, provenance.Detected(naming.Confidence)}
	}
	if c.Imports != nil {
		stamped.Imports = &contextFact[scanfile.Imports]{*c.Imports, provenance.Detected(c.Imports.Confidence)}
	}
	if c.Indentation != nil {
		stamped.Indentation = &contextFact[scanfile.Indentation]{*c.Indentation, provenance.Detected(c.Indentation.Confidence)}
	}
	if p := c.CodePatterns; p != nil {
		stampCount(stamped.CodePatterns, "jsExtensionImports", p.JSExtensionImports)
		stampCount(stamped.CodePatterns, "nodePrefix", p.NodePrefix)
		stampCount(stamped.CodePatterns, "emptyCatches", p.EmptyCatches)
		stampCount(stamped.CodePatterns, "defaultExports", p.DefaultExports)
		stampCount(stamped.CodePatterns, "nullStyle", p.NullStyle)
	}
	return stamped
}

// stampCount adds a plain count, for which the scan has no confidence.
func stampCount[T any](into map[string]json.Marshaler, name string, count *T) {
	if count != nil {
		into[name] = contextFact[T]{*count, provenance.Scanned()}
	}
}

// ContextPattern is a library or idiom, or a group of rivals, with its stamp.
type ContextPattern struct {
	Library    string           `json:"library,omitempty"`
	Variant    string           `json:"variant,omitempty"`
	Confidence float64          `json:"confidence"`
	Evidence   []string         `json:"evidence,omitempty"`
	Patterns   []ContextPattern `json:"patterns,omitempty"`
	// Primary is a boolean in a single pattern and a ContextPattern in a group.
	Primary    any              `json:"primary,omitempty"`
	Provenance provenance.Stamp `json:"provenance"`
}

// stampPatterns gives a ContextPattern for each job, beside Anatomia's numbers.
func stampPatterns(p *scanfile.Patterns) map[string]any {
	if p == nil {
		return nil
	}
	stamped := map[string]any{"sampledFiles": p.SampledFiles, "detectionTime": p.DetectionTime, "threshold": p.Threshold}
	for job, pattern := range p.ByJob() {
		group := stampPattern(*pattern)
		for _, rival := range pattern.Patterns {
			group.Patterns = append(group.Patterns, stampPattern(rival))
		}
		// Decoded, not passed on: the file's own text could claim any stamp.
		var primary scanfile.Pattern
		if pattern.Primary.Kind() == '{' && json.Unmarshal(pattern.Primary, &primary) == nil {
			group.Primary = stampPattern(primary)
		}
		stamped[job] = group
	}
	return stamped
}

func stampPattern(p scanfile.Pattern) ContextPattern {
	stamped := ContextPattern{
		Library: p.Library, Variant: p.Variant, Confidence: p.Confidence, Evidence: p.Evidence, Provenance: provenance.Detected(p.Confidence),
	}
	if kind := p.Primary.Kind(); kind == 't' || kind == 'f' {
		stamped.Primary = kind == 't'
	}
	return stamped
}
