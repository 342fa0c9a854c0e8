// Package publish moves a home's pointer to a release, at most once however
// often it is run or interrupted.
//
// Three rules give that guarantee. Every activation is a compare-and-swap on the
// generation. An attempt keeps the generation that it first expected, across
// runs, through the journal. And a request that is already satisfied sends
// nothing, which also covers a machine that has lost its journal.
package publish

import (
	"context"
	"maps"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// The commands that move the pointer.
const (
	Publish  = "publish"
	Activate = "activate"
	Rollback = "rollback"
)

// Request is what a command asks for.
type Request struct {
	Command string
	// Build is what Publish uploads, and ReadArtifact returns its bytes.
	Build        release.Tuple
	ReadArtifact func() ([]byte, error)
	// Digest is the release for Activate and Rollback. Rollback may leave it
	// to the journal.
	Digest string
	// Expected and Generation are nil unless the user gave them.
	Expected, Generation *int64

	DryRun bool
	// Approve sees the plan before anything is written to the control plane.
	Approve func(*Plan) error
	// Progress is told of each step as it starts.
	Progress func(step string)
}

// Result is a plan, and what the home runs after it.
type Result struct {
	Plan
	// Pointer is nil for a dry run that would move it.
	Pointer *client.Pointer
}

// run is the state of one call of Run.
type run struct {
	Request
	session *client.Session
	journal *journal.Journal
	// live is nil when the control plane has no pointer read.
	live *client.PointerState
	// unfinished is what the journal held open when the run began.
	unfinished *journal.Attempt
	attempt    *journal.Attempt
}

// Run plans the request and, unless it is a dry run or already satisfied, has
// it approved and carries it out.
func Run(ctx context.Context, session *client.Session, j *journal.Journal, request Request) (*Result, error) {
	r := &run{Request: request, session: session, journal: j, unfinished: j.Unfinished()}
	plan, err := r.plan(ctx)
	switch {
	case err != nil:
		return nil, err
	case !plan.Moves:
		return &Result{Plan: *plan, Pointer: r.live.Pointer}, nil
	case r.DryRun:
		return &Result{Plan: *plan}, nil
	}
	if err := r.Approve(plan); err != nil {
		return nil, err
	}
	pointer, err := r.execute(ctx, plan)
	if err != nil {
		return nil, r.stop(err)
	}
	j.Land(r.attempt)
	if err := j.Save(); err != nil {
		// The home has changed, so this is no failure; the next run reconciles.
		plan.Warnings = append(plan.Warnings, err.Error())
	}
	return &Result{Plan: *plan, Pointer: pointer}, nil
}

func (r *run) execute(ctx context.Context, plan *Plan) (*client.Pointer, error) {
	r.attempt = r.unfinished
	if !plan.Resumed {
		r.attempt = &journal.Attempt{
			Command: r.Command, Tuple: plan.Tuple, Previous: plan.Previous,
			ExpectedGeneration: plan.Expected, Generation: plan.Generation,
		}
		r.journal.Begin(r.attempt)
	}
	// Whoever finishes an attempt decides whether it counts as a rollback.
	r.attempt.Command = r.Command
	if plan.Uploads {
		if err := r.upload(ctx); err != nil {
			return nil, err
		}
	}
	return r.activate(ctx)
}

// step journals a request before it is sent.
func (r *run) step(name string) error {
	r.Progress(name)
	return r.journal.Record(name)
}

// stop journals why the attempt ends here, and adds to err what names the attempt.
func (r *run) stop(err error) error {
	attempt := r.attempt
	attempt.Reason = ident.Redact(err.Error())
	if attempt.State == journal.Started && !client.Transient(err) && !client.InDoubt(err) {
		attempt.State = journal.Failed
	}
	_ = r.journal.Save() // err matters more, and the saved state errs on the side of doubt

	stopped := bifold.AsError(err)
	details := map[string]any{
		"sha256": attempt.SHA256, "expected_generation": attempt.ExpectedGeneration, "generation": attempt.Generation,
	}
	if attempt.UploadID != "" {
		details["upload_id"] = attempt.UploadID
	}
	maps.Copy(details, stopped.Details)
	stopped.Details = details
	return stopped
}
