// Package scanfile is the format of .ana/scan.json: its types, its reader and
// its encoder. Anatomia's fields keep their names and values, so each program
// reads the other's file; ours stand beside them.
package scanfile

import (
	"slices"

	"github.com/go-json-experiment/json"
)

// SchemaVersion is the only value that Anatomia's validating reader accepts.
const SchemaVersion = "1.0"

// Scan is the part of scan.json that we compute or read. A loaded Scan is
// shared between calls and must not be changed.
type Scan struct {
	SchemaVersion    string            `json:"schemaVersion"`
	ApplicationShape string            `json:"applicationShape"`
	Overview         Overview          `json:"overview"`
	Stack            Stack             `json:"stack"`
	StackProvenance  map[string]string `json:"stackProvenance"`
	Versions         map[string]string `json:"versions"`
	Files            FileCounts        `json:"files"`
	Structure        []Directory       `json:"structure"`
	Commands         RootCommands      `json:"commands"`
	Git              Git               `json:"git"`
	Monorepo         Monorepo          `json:"monorepo"`
	Surfaces         []Surface         `json:"surfaces"`
	Deployment       Deployment        `json:"deployment"`
	Patterns         *Patterns         `json:"patterns"`
	Conventions      *Conventions      `json:"conventions"`
	CircularDeps     []Cycle           `json:"circularDeps"`
	GitIntelligence  *GitIntelligence  `json:"gitIntelligence"`

	// Languages lists the repository's languages, the most used first.
	Languages []LanguageUse `json:"languages"`
	// Packages lists every folder with a manifest, sorted by path. There is
	// always one at ".".
	Packages []Package `json:"packages"`

	adopted bool
}

// Optional is a string that is written as null when it is empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o), lenient)
}

// Overview names the project and dates the scan.
type Overview struct {
	Project   string `json:"project"`
	ScannedAt string `json:"scannedAt"`
	Depth     string `json:"depth"`
}

// Stack holds the display names of what the project is built on.
type Stack struct {
	Language  Optional `json:"language"`
	Framework Optional `json:"framework"`
	Database  Optional `json:"database"`
	Auth      Optional `json:"auth"`
	Testing   []string `json:"testing"`
	Payments  Optional `json:"payments"`
	Workspace Optional `json:"workspace"`
	AISDK     Optional `json:"aiSdk"`
	UISystem  Optional `json:"uiSystem"`
}

// FileCounts counts source, test and configuration files; Total is their sum.
type FileCounts struct {
	Source int `json:"source"`
	Test   int `json:"test"`
	Config int `json:"config"`
	Total  int `json:"total"`
}

// Directory is a notable top-level folder. Its path ends in a slash.
type Directory struct {
	Path    string `json:"path"`
	Purpose string `json:"purpose"`
}

// RootCommands are the commands of the repository as a whole.
type RootCommands struct {
	Build          Optional          `json:"build"`
	Test           Optional          `json:"test"`
	Lint           Optional          `json:"lint"`
	Dev            Optional          `json:"dev"`
	All            map[string]string `json:"all"`
	PackageManager Optional          `json:"packageManager"`
	Format         string            `json:"format,omitempty"`
	Typecheck      string            `json:"typecheck,omitempty"`
}

// Monorepo describes the workspace, if there is one.
type Monorepo struct {
	IsMonorepo     bool        `json:"isMonorepo"`
	Tool           Optional    `json:"tool"`
	Packages       []Member    `json:"packages"`
	PrimaryPackage *PackageRef `json:"primaryPackage"`
}

// Member is a package of the workspace, as Anatomia describes one.
type Member struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Language    Optional `json:"language"`
	Framework   Optional `json:"framework"`
	Testing     []string `json:"testing"`
	HasBin      bool     `json:"hasBin"`
	Scripts     []string `json:"scripts"`
	SourceFiles int      `json:"sourceFiles"`
}

// PackageRef names a package.
type PackageRef struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Surface is a package that ships.
type Surface struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	PackageName Optional `json:"packageName"`
	Language    Optional `json:"language"`
	Framework   Optional `json:"framework"`
	Testing     []string `json:"testing"`
	SourceFiles int      `json:"sourceFiles"`
}

// Deployment names the hosting platform and the CI service.
type Deployment struct {
	Platform        Optional `json:"platform"`
	ConfigFile      Optional `json:"configFile"`
	CI              Optional `json:"ci"`
	CIWorkflowFiles []string `json:"ciWorkflowFiles"`
}

// LanguageUse is one language's share of the repository and its house style there.
type LanguageUse struct {
	Name        string       `json:"name"`
	Files       int          `json:"files"`
	Conventions []Convention `json:"conventions,omitempty"`
}

// Language returns the repository's use of the named language, or nil.
func (s *Scan) Language(name string) *LanguageUse {
	if i := slices.IndexFunc(s.Languages, func(l LanguageUse) bool { return l.Name == name }); i >= 0 {
		return &s.Languages[i]
	}
	return nil
}
