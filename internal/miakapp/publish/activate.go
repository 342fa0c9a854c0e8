package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/journal"
)

// verdict is what the pointer says of an activation that may have been received.
type verdict int

const (
	notYet     verdict = iota // the generation is still the expected one
	landed                    // the pointer is as the activation would have left it
	lost                      // it is as the activation could not have left it
	unknowable                // it has moved beyond, perhaps after the activation
)

func judge(attempt *journal.Attempt, live *client.PointerState) verdict {
	switch {
	case live.Generation == attempt.ExpectedGeneration:
		return notYet
	case live.Generation > attempt.Generation:
		return unknowable
	case live.Generation == attempt.Generation && live.Pointer.SHA256 == attempt.SHA256:
		return landed
	}
	return lost
}

// Reconcile settles the journal's activations in doubt as far as the live
// pointer allows, and reports whether it changed any.
func Reconcile(j *journal.Journal, live *client.PointerState) (changed bool) {
	for _, attempt := range slices.Backward(j.Attempts) {
		if attempt.State != journal.Unknown {
			continue
		}
		switch judge(attempt, live) {
		case landed:
			j.Land(attempt)
			changed = true
		case lost:
			attempt.State, attempt.Reason = journal.Failed, "another publisher moved the pointer first"
			changed = true
		}
	}
	return changed
}

// activate only ever sends the attempt's own two generations, so that of all its
// tries, in this run or another, at most one can succeed.
func (r *run) activate(ctx context.Context) (*client.Pointer, error) {
	attempt, retry := r.attempt, r.session.NewRetry()
	for {
		known := attempt.State
		attempt.State = journal.Unknown
		if err := r.step("activation"); err != nil {
			attempt.State = known
			return nil, err
		}
		pointer, err := r.session.Activate(ctx, attempt.Tuple, attempt.ExpectedGeneration, attempt.Generation)
		if err == nil {
			return pointer, nil
		}
		if !client.InDoubt(err) {
			attempt.State = known
		}
		again := client.Transient(err) && retry.Wait(ctx, err)

		if attempt.State == journal.Unknown {
			if pointer, err := r.resolve(ctx, err, again); pointer != nil || err != nil {
				return pointer, err
			}
		} else if !again {
			return nil, r.refused(ctx, err)
		}
	}
}

// resolve reads the pointer after a failure, once some try is in doubt. It
// returns neither pointer nor error when the activation should be sent again.
func (r *run) resolve(ctx context.Context, cause error, again bool) (*client.Pointer, error) {
	live, err := r.session.Pointer(ctx)
	if live != nil {
		switch judge(r.attempt, live) {
		case landed:
			return live.Pointer, nil
		case lost:
			r.attempt.State = journal.Failed
			return nil, conflict(r.attempt.ExpectedGeneration, r.attempt.SHA256, live)
		case unknowable:
			return nil, overtaken(r.attempt, live)
		case notYet:
			if !client.Transient(cause) && !client.InDoubt(cause) {
				return nil, cause
			}
		}
	}
	if again && err == nil {
		return nil, nil
	}
	doubt := inDoubt(cause, fmt.Sprintf("the home may or may not have moved to generation %d", r.attempt.Generation))
	if r.live == nil && client.Code(cause) == client.CodeGenerationConflict {
		doubt.Details["retryable"] = false
		doubt.Remedy = "This control plane cannot say whether our earlier try or another publisher moved it. Open the home to see which release it runs."
	}
	return nil, doubt
}

// refused explains a refusal that no try in doubt came before.
func (r *run) refused(ctx context.Context, err error) error {
	if client.Code(err) != client.CodeGenerationConflict {
		return err
	}
	live, _ := r.session.Pointer(ctx) // only to say who won
	return conflict(r.attempt.ExpectedGeneration, r.attempt.SHA256, live)
}

func conflict(expected int64, digest string, live *client.PointerState) error {
	if live == nil {
		return failure.Conflict.Errorf("Find out what was published meanwhile. To replace it, pass its generation to --expected-generation.",
			"the home is not at generation %d; nothing was activated", expected)
	}
	remedy := remedyReplace(live)
	if live.Pointer != nil && live.Pointer.SHA256 == digest {
		remedy = "It already runs these very bytes, so there is nothing left to do."
	}
	err := failure.Conflict.Errorf(remedy, "expected generation %d, but the home is at %s; nothing was activated", expected, describe(live))
	err.Details = map[string]any{"expected_generation": expected, "live_generation": live.Generation}
	return err
}

func overtaken(attempt *journal.Attempt, live *client.PointerState) error {
	err := failure.UnknownOutcome.Errorf(remedyReplace(live),
		"the activation of generation %d got no answer, and another publisher has since moved the home to %s; whether it ran %q in between cannot be known",
		attempt.Generation, describe(live), attempt.Release)
	err.Details = map[string]any{"live_generation": live.Generation, "retryable": false}
	return err
}

// inDoubt turns the failure of a write into an unknown outcome.
func inDoubt(cause error, consequence string) *bifold.Error {
	err := failure.UnknownOutcome.Errorf("Run the same command again: it finds out what happened and goes on from there.", "%w; %s", cause, consequence)
	err.Details = map[string]any{"retryable": true}
	return err
}

func remedyReplace(live *client.PointerState) string {
	return fmt.Sprintf("Find out who published it and why. Only if it should be replaced, pass --expected-generation=%d.", live.Generation)
}

func describe(live *client.PointerState) string {
	if live.Pointer == nil {
		return "generation 0"
	}
	return fmt.Sprintf("generation %d (%q, %s)", live.Generation, live.Pointer.Release, live.Pointer.SHA256)
}
