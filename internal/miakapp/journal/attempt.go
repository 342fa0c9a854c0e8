package journal

import (
	"slices"
	"time"

	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// State is what is known of an attempt's effect on the pointer.
type State string

// The states of an attempt.
const (
	Started   State = "started"   // it has not moved the pointer, and may go on
	Unknown   State = "unknown"   // an activation was sent, and may have landed
	Activated State = "activated" // it moved the pointer
	Failed    State = "failed"    // it did not move the pointer, and never will
)

// maxSteps bounds an attempt that is run again and again.
const maxSteps = 32

// Attempt is one intent to move the pointer, however many runs it takes.
type Attempt struct {
	Command   string    `json:"command"`
	State     State     `json:"state"`
	StartedAt time.Time `json:"started_at"`
	release.Tuple
	ExpectedGeneration int64 `json:"expected_generation"`
	Generation         int64 `json:"generation"`
	// Previous is what ran at ExpectedGeneration, or nil for nothing or not known.
	Previous *Previous `json:"previous"`
	UploadID string    `json:"upload_id,omitzero"`
	Steps    []Step    `json:"steps"`
	// Reason says why the last run stopped short.
	Reason string `json:"reason,omitzero"`
}

// Previous names the release that an attempt replaces.
type Previous struct {
	Release string `json:"release"`
	SHA256  string `json:"sha256"`
}

// Step is a request that was about to be sent.
type Step struct {
	Name string    `json:"step"`
	At   time.Time `json:"at"`
}

// Begin adds an attempt. An earlier one that sent no activation is given up.
func (j *Journal) Begin(attempt *Attempt) {
	if last := j.Last(); last != nil && last.State == Started {
		last.State, last.Reason = Failed, "given up for a later attempt"
	}
	attempt.State, attempt.StartedAt = Started, now()
	j.Attempts = append(j.Attempts, attempt)
}

// Record saves that the newest attempt is about to send a step. When it fails,
// the step must not be sent.
func (j *Journal) Record(step string) error {
	attempt := j.Last()
	attempt.Steps = append(attempt.Steps[max(0, len(attempt.Steps)+1-maxSteps):], Step{Name: step, At: now()})
	return j.Save()
}

// Land notes that attempt moved the pointer. Only one activation can leave a
// generation, so any other that was in doubt there did not.
func (j *Journal) Land(attempt *Attempt) {
	attempt.State, attempt.Reason = Activated, ""
	for _, other := range j.Attempts {
		if other.State == Unknown && other.ExpectedGeneration == attempt.ExpectedGeneration {
			other.State, other.Reason = Failed, "another attempt moved the pointer"
		}
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// valid guards the fields that end up in a URL or decide what is activated.
func (a *Attempt) valid() bool {
	return a != nil &&
		slices.Contains([]State{Started, Unknown, Activated, Failed}, a.State) &&
		ident.CheckDigest(a.SHA256) == nil &&
		0 <= a.ExpectedGeneration && a.ExpectedGeneration < a.Generation && a.Generation <= ident.MaxGeneration &&
		(a.Previous == nil || ident.CheckDigest(a.Previous.SHA256) == nil) &&
		(a.UploadID == "" || ident.CheckID(a.UploadID) == nil)
}
