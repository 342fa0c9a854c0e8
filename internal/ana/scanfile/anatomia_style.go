package scanfile

import "github.com/go-json-experiment/json/jsontext"

// Conventions is Anatomia's summary of the house style: one for the whole
// repository. We fill it in for the main language.
type Conventions struct {
	Naming        map[string]Naming `json:"naming,omitempty"` // by files, functions, classes, variables, constants
	Imports       *Imports          `json:"imports,omitzero"`
	Indentation   *Indentation      `json:"indentation,omitzero"`
	CodePatterns  *CodePatterns     `json:"codePatterns,omitzero"`
	SampledFiles  int               `json:"sampledFiles"`
	DetectionTime float64           `json:"detectionTime"` // ours is 0, so that a rescan leaves no diff
}

// Naming is the spread of styles among one kind of name.
type Naming struct {
	Majority     string             `json:"majority"`
	Confidence   float64            `json:"confidence"`
	Mixed        bool               `json:"mixed"`
	Distribution map[string]float64 `json:"distribution"`
	SampleSize   int                `json:"sampleSize"`
}

// Imports says how the project's files name each other.
type Imports struct {
	Style        string             `json:"style"` // absolute, relative or mixed
	Confidence   float64            `json:"confidence"`
	Distribution map[string]float64 `json:"distribution"`
	AliasPattern Optional           `json:"aliasPattern"`
}

// Indentation is the unit by which lines are indented.
type Indentation struct {
	Style      string  `json:"style"` // spaces, tabs or mixed
	Width      int     `json:"width,omitzero"`
	Confidence float64 `json:"confidence"`
}

// CodePatterns are counts of JavaScript habits. They carry no confidence.
type CodePatterns struct {
	JSExtensionImports *Ratio          `json:"jsExtensionImports,omitzero"`
	NodePrefix         *Ratio          `json:"nodePrefix,omitzero"`
	EmptyCatches       *EmptyCatches   `json:"emptyCatches,omitzero"`
	DefaultExports     *DefaultExports `json:"defaultExports,omitzero"`
	NullStyle          *NullStyle      `json:"nullStyle,omitzero"`
}

// Ratio is a count out of a total.
type Ratio struct {
	Count int     `json:"count"`
	Total int     `json:"total"`
	Ratio float64 `json:"ratio"`
}

// EmptyCatches counts catch blocks with no code.
type EmptyCatches struct {
	Empty     int `json:"empty"`
	Commented int `json:"commented"`
	Total     int `json:"total"`
}

// DefaultExports counts the files that have a default export.
type DefaultExports struct {
	Count      int `json:"count"`
	TotalFiles int `json:"totalFiles"`
}

// NullStyle compares nullable with optional members.
type NullStyle struct {
	NullCount     int    `json:"nullCount"`
	OptionalCount int    `json:"optionalCount"`
	Preference    string `json:"preference"`
}

// Patterns names the library or idiom used for each common job.
type Patterns struct {
	ErrorHandling   *Pattern `json:"errorHandling,omitzero"`
	Validation      *Pattern `json:"validation,omitzero"`
	Database        *Pattern `json:"database,omitzero"`
	Auth            *Pattern `json:"auth,omitzero"`
	Testing         *Pattern `json:"testing,omitzero"`
	DataFetching    *Pattern `json:"dataFetching,omitzero"`
	StateManagement *Pattern `json:"stateManagement,omitzero"`
	FormHandling    *Pattern `json:"formHandling,omitzero"`
	SampledFiles    int      `json:"sampledFiles"`
	DetectionTime   float64  `json:"detectionTime"`
	Threshold       float64  `json:"threshold"`
}

// Pattern is one library or idiom or, when Patterns is set, a group of rivals.
type Pattern struct {
	Library    string    `json:"library,omitempty"`
	Variant    string    `json:"variant,omitempty"`
	Confidence float64   `json:"confidence"`
	Evidence   []string  `json:"evidence,omitempty"`
	Patterns   []Pattern `json:"patterns,omitempty"`
	// Primary is a boolean in a single pattern and a Pattern in a group.
	Primary jsontext.Value `json:"primary,omitzero"`
}

// ByJob returns the patterns that are present, under their JSON names.
func (p *Patterns) ByJob() map[string]*Pattern {
	jobs := map[string]*Pattern{}
	for job, pattern := range map[string]*Pattern{
		"errorHandling": p.ErrorHandling, "validation": p.Validation, "database": p.Database,
		"auth": p.Auth, "testing": p.Testing, "dataFetching": p.DataFetching,
		"stateManagement": p.StateManagement, "formHandling": p.FormHandling,
	} {
		if pattern != nil {
			jobs[job] = pattern
		}
	}
	return jobs
}
