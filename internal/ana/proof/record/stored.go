package record

import "github.com/bifold/bifold/internal/ana/provenance"

// storedEntry has every key that Anatomia's readers need, in its order, then ours.
type storedEntry struct {
	Slug     string `json:"slug"`
	Feature  string `json:"feature"`
	Result   string `json:"result"`
	Contract struct {
		Total       int `json:"total"`
		Satisfied   int `json:"satisfied"`
		Unsatisfied int `json:"unsatisfied"`
		Deviated    int `json:"deviated"`
	} `json:"contract"`
	Assertions         []Verdict `json:"assertions"`
	AcceptanceCriteria struct {
		Total int `json:"total"`
		Met   int `json:"met"`
	} `json:"acceptance_criteria"`
	Timing struct {
		TotalMinutes int `json:"total_minutes"`
	} `json:"timing"`
	Hashes           map[string]string `json:"hashes"`
	CompletedAt      string            `json:"completed_at"`
	ModulesTouched   []string          `json:"modules_touched"`
	ScopeSummary     string            `json:"scope_summary,omitempty"`
	Kind             string            `json:"kind,omitempty"`
	Findings         []storedFinding   `json:"findings"`
	RejectionCycles  int               `json:"rejection_cycles"`
	PreviousFailures [0]struct{}       `json:"previous_failures"`
	BuildConcerns    [0]struct{}       `json:"build_concerns"`

	Method provenance.Method `json:"method"`
	checkout
	BaseCommit string `json:"base_commit,omitempty"`
	// FileHashes has null for a file that the change deleted.
	FileHashes map[string]*string `json:"file_hashes"`
	Seal       seal               `json:"seal"`
}

// checkout is what the commands ran on.
type checkout struct {
	// Commit is "" outside git, and before the first commit.
	Commit      string `json:"commit,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
}

type storedFinding struct {
	ID              string  `json:"id"`
	Category        string  `json:"category"`
	Summary         string  `json:"summary"`
	File            *string `json:"file"`
	Line            int     `json:"line,omitempty"`
	Anchor          *string `json:"anchor"`
	Severity        string  `json:"severity"`
	SuggestedAction string  `json:"suggested_action,omitempty"`
	Status          string  `json:"status"`
	// OriginalFile is sealed, since Anatomia may rewrite File.
	OriginalFile string   `json:"original_file,omitempty"`
	LineContext  []string `json:"line_context,omitempty"`
	Check        string   `json:"check,omitempty"`
}

// storedEvent is a close or a recheck.
type storedEvent struct {
	Type string `json:"type"`
	At   string `json:"at"`
	Slug string `json:"slug"`
	// Entry is the hash of the entry, as two branches can choose one slug.
	Entry string `json:"entry,omitempty"`

	Finding  string `json:"finding,omitempty"`
	Reason   string `json:"reason,omitempty"`
	ClosedBy string `json:"closed_by,omitempty"`

	Result     string    `json:"result,omitempty"`
	Assertions []Verdict `json:"assertions,omitempty"`
	checkout

	Seal seal `json:"seal"`
}

// Verdict is an assertion, or a finding's check, with how its command ended.
type Verdict struct {
	ID     string `json:"id"`
	Says   string `json:"says,omitempty"`
	Status string `json:"status"`
	Run    string `json:"run"`
	Ending
	// Reason says why it is not satisfied.
	Reason string            `json:"reason,omitempty"`
	Method provenance.Method `json:"method,omitempty"`
	// Base is how the command failed on the old code, for one that is proved.
	Base *Ending `json:"base,omitempty"`
	// Output is the end of what a failed command printed. It is never stored, as it may hold secrets.
	Output string `json:"output,omitempty"`
}

// Ending is what is kept of one run of a command.
type Ending struct {
	ExitCode     int    `json:"exit_code"`
	OutputDigest string `json:"output_digest"`
}
