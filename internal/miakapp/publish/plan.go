package publish

import (
	"context"
	"fmt"
	"strings"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// Plan is what a request comes to, given what the home runs.
type Plan struct {
	release.Tuple
	Expected, Generation int64
	// Previous is the release replaced: nil for none, or when it is not known.
	Previous    *journal.Previous
	Permissions release.Change
	// Moves is false when the home already runs what was asked for.
	Moves bool
	// Uploads is false when the bytes are already a release.
	Uploads bool
	// Resumed is true when an interrupted attempt is continued, or found to have landed.
	Resumed  bool
	Warnings []string
}

// plan only reads from the control plane.
func (r *run) plan(ctx context.Context) (*Plan, error) {
	var err error
	if r.live, err = r.session.Pointer(ctx); err != nil {
		return nil, err
	}
	if r.live == nil && r.Expected == nil {
		return nil, failure.Usage.Errorf("Pass --expected-generation with the home's current generation: 0 for a new home, else the last one published (`miakapp history` has this machine's).",
			"this control plane is too old to say which generation is live")
	}
	if r.live != nil && Reconcile(r.journal, r.live) {
		if err := r.journal.Save(); err != nil {
			return nil, err
		}
	}

	plan := &Plan{}
	if err := r.chooseRelease(ctx, plan); err != nil {
		return nil, err
	}
	if r.satisfied(plan.SHA256) {
		r.planNothing(plan)
		return plan, nil
	}
	if err := r.chooseGenerations(plan); err != nil {
		return nil, err
	}
	plan.Moves = true
	plan.Resumed = r.unfinished != nil && r.unfinished == r.journal.Unfinished() && r.unfinished.Differences(plan.Tuple) == nil &&
		r.unfinished.ExpectedGeneration == plan.Expected && r.unfinished.Generation == plan.Generation
	r.compare(plan)
	return plan, nil
}

func (r *run) chooseRelease(ctx context.Context, plan *Plan) (err error) {
	if r.Command == Publish {
		existing, err := r.session.Release(ctx, r.Build.SHA256)
		plan.Tuple, plan.Uploads = r.Build, existing == nil
		if existing == nil {
			return err
		}
		return checkBinding(existing.Tuple, r.Build)
	}
	digest := r.Digest
	if digest == "" {
		if digest, err = r.rollbackTarget(plan); err != nil {
			return err
		}
	}
	existing, err := r.session.RequireRelease(ctx, digest)
	if err == nil {
		plan.Tuple = existing.Tuple
	}
	return err
}

// checkBinding refuses a build whose bytes the home already knows as something else.
func checkBinding(existing, build release.Tuple) error {
	differences := existing.Differences(build)
	if differences == nil {
		return nil
	}
	return failure.Artifact.Errorf(
		fmt.Sprintf("A digest keeps its name and permissions for good. Change the artifact (a comment will do) and publish again, or use the release as it is with `miakapp activate --sha256=%s`.", existing.SHA256),
		"these bytes are already a release of this home, but %s", strings.Join(differences, "; "))
}

// satisfied reports whether the home already runs digest as the request wants it.
func (r *run) satisfied(digest string) bool {
	if r.live == nil || r.live.Pointer == nil || r.live.Pointer.SHA256 != digest {
		return false
	}
	if r.Generation != nil && *r.Generation != r.live.Generation || r.straggler(r.live.Generation, digest) != nil {
		return false
	}
	// An expected generation that has passed is a lost race, unless we won it.
	made := r.madeLive()
	return r.Expected == nil || made != nil && made.ExpectedGeneration == *r.Expected
}

// straggler returns an activation of other bytes that could yet arrive and
// succeed. Only leaving the generation that it expects shuts it out.
func (r *run) straggler(generation int64, digest string) *journal.Attempt {
	for _, attempt := range r.journal.Attempts {
		if attempt.State == journal.Unknown && attempt.ExpectedGeneration == generation && attempt.SHA256 != digest {
			return attempt
		}
	}
	return nil
}

// madeLive returns the journal's attempt that made the live generation, or nil.
func (r *run) madeLive() *journal.Attempt {
	if r.live == nil {
		return r.journal.Made(*r.Expected)
	}
	// A control plane that was reset gives old generations to other releases.
	made := r.journal.Made(r.live.Generation)
	if made == nil || made.SHA256 != r.live.Pointer.SHA256 {
		return nil
	}
	return made
}

func (r *run) planNothing(plan *Plan) {
	plan.Expected, plan.Generation = r.live.Generation, r.live.Generation
	if r.Expected != nil {
		plan.Expected = *r.Expected
	}
	plan.Permissions = release.Compare(plan.Requires, plan.Requires)
	if plan.Resumed = r.unfinished != nil && r.unfinished == r.madeLive(); plan.Resumed {
		plan.Expected, plan.Previous = r.unfinished.ExpectedGeneration, r.unfinished.Previous
	}
}

func (r *run) chooseGenerations(plan *Plan) error {
	rerun := r.unfinished != nil && r.unfinished.State != journal.Activated && r.unfinished.SHA256 == plan.SHA256 &&
		(r.Expected == nil || *r.Expected == r.unfinished.ExpectedGeneration)
	switch {
	case rerun:
		// Never the live generation: that would retry a lost race with a newer number.
		plan.Expected = r.unfinished.ExpectedGeneration
	case r.Expected != nil:
		plan.Expected = *r.Expected
	default:
		plan.Expected = r.live.Generation
	}
	if r.live != nil && r.live.Generation != plan.Expected {
		if rerun {
			return r.giveUp(r.unfinished)
		}
		return conflict(plan.Expected, plan.SHA256, r.live)
	}

	plan.Generation = plan.Expected + 1
	if r.Generation != nil {
		plan.Generation = *r.Generation
	}
	if plan.Generation <= plan.Expected || plan.Generation > ident.MaxGeneration {
		return failure.Usage.Errorf("Leave --generation out to take the next one.",
			"the new generation must be above %d and at most %d, not %d", plan.Expected, int64(ident.MaxGeneration), plan.Generation)
	}
	return nil
}

// giveUp ends the rerun of an attempt whose expected generation has passed.
func (r *run) giveUp(attempt *journal.Attempt) error {
	r.attempt = attempt
	if attempt.State == journal.Unknown {
		// It stays open, so that no number of plain reruns can publish it again.
		return r.stop(overtaken(attempt, r.live))
	}
	return r.stop(conflict(attempt.ExpectedGeneration, attempt.SHA256, r.live))
}

// compare fills in what the plan replaces, and what a person should know of that.
func (r *run) compare(plan *Plan) {
	var before *release.Tuple
	if r.live != nil && r.live.Pointer != nil {
		before = &r.live.Pointer.Tuple
	} else if made := r.madeLive(); made != nil {
		before = &made.Tuple
	}
	plan.Permissions = release.Compare(release.Requires{}, plan.Requires)
	if before != nil {
		plan.Previous = &journal.Previous{Release: before.Release, SHA256: before.SHA256}
		plan.Permissions = release.Compare(before.Requires, plan.Requires)
	} else if plan.Expected > 0 {
		plan.warnf("this control plane cannot say what the home runs now, so every permission is listed as added")
	}
	if late := r.straggler(plan.Expected, plan.SHA256); late != nil {
		plan.warnf("an earlier activation of %q got no answer; moving the generation keeps it from landing late", late.Release)
	}
	if plan.Generation > plan.Expected+1 {
		plan.warnf("the generation skips from %d to %d, and can never be lowered", plan.Expected, plan.Generation)
	}
	if last := r.journal.Last(); last != nil && last.State == journal.Activated && last.SHA256 == plan.SHA256 && last.Generation < plan.Expected {
		plan.warnf("this machine activated this release at generation %d, and another publisher has replaced it since", last.Generation)
	}
}

func (p *Plan) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}
