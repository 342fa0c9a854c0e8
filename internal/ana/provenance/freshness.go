package provenance

import "fmt"

// State says whether a file is still what a proof or a finding was about.
type State string

// The states of a file.
const (
	Current State = "current"
	Changed State = "changed"
	Deleted State = "deleted"
	Unknown State = "unknown"
)

// Freshness is what has happened to a file since a record was made.
type Freshness struct {
	State State `json:"state"`
	// CommitsSince is 0 for an edit that is not committed yet, and without history.
	CommitsSince int `json:"commits_since"`
}

func (f Freshness) String() string {
	switch {
	case f.State != Changed:
		return string(f.State)
	case f.CommitsSince == 0:
		return "changed since"
	case f.CommitsSince == 1:
		return "changed in 1 commit since"
	}
	return fmt.Sprintf("changed in %d commits since", f.CommitsSince)
}
