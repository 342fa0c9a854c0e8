package record

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/proof/record/splice"
	"github.com/bifold/bifold/internal/suggest"
)

// Who closed a finding, in Anatomia's words.
const (
	ByHuman      = "human"
	ByAgent      = "agent"
	byMechanical = "mechanical"
)

// Closing is a request to close findings.
type Closing struct {
	IDs        []string
	Reason, By string
	DryRun     bool
	SigningKey string
}

// Closure is what a Closing did, or would do.
type Closure struct {
	// Closed holds the findings as they were before.
	Closed  []*proof.Finding
	Skipped []Skipped
}

// Skipped is an id that was not closed.
type Skipped struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`

	failure *bifold.Error
}

// Close closes those of the findings that it can, and fails if that is none.
// Its failures carry Anatomia's codes.
func Close(ctx context.Context, root *project.Root, request Closing) (*Closure, error) {
	if strings.TrimSpace(request.Reason) == "" {
		failure := bifold.Usagef("Say why with --reason.", "closing a finding needs a reason")
		failure.Details = map[string]any{"code": "REASON_REQUIRED"}
		return nil, failure
	}
	chain, err := proof.Load(root)
	if err != nil {
		return nil, err
	}
	if chain.Missing {
		return nil, &bifold.Error{Kind: proof.KindNoChain, Message: "this project has no proof chain", Remedy: proof.NoChainRemedy}
	}
	closure, err := planClosure(chain, request.IDs)
	if err != nil || request.DryRun {
		return closure, err
	}
	err = change(ctx, root, request.SigningKey, func(u *update) error {
		// Another writer may have come first.
		if closure, err = planClosure(u.chain, request.IDs); err != nil {
			return err
		}
		for _, finding := range closure.Closed {
			if err := u.closeFinding(finding, request.Reason, request.By); err != nil {
				return err
			}
		}
		return nil
	})
	return closure, err
}

func planClosure(chain *proof.Chain, ids []string) (*Closure, error) {
	closure := &Closure{Skipped: []Skipped{}}
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		if finding, skipped := findOpen(chain, id); finding != nil {
			closure.Closed = append(closure.Closed, finding)
		} else {
			closure.Skipped = append(closure.Skipped, skipped)
		}
	}
	switch {
	case len(closure.Closed) > 0:
		return closure, nil
	case len(closure.Skipped) == 1:
		return nil, closure.Skipped[0].failure
	}
	lines := []string{"none of the findings could be closed:"}
	for _, skipped := range closure.Skipped {
		lines = append(lines, skipped.failure.Message)
	}
	return nil, &bifold.Error{
		Kind: project.KindNotFound, Message: strings.Join(lines, "\n  "), Remedy: "List the open ones with `ana proof findings`.",
		Details: map[string]any{"code": "ALL_FAILED", "skipped": closure.Skipped},
	}
}

// findOpen returns the first finding with this id that is not closed, or why there is none.
func findOpen(chain *proof.Chain, id string) (*proof.Finding, Skipped) {
	var closed *proof.Finding
	var open []string
	for _, entry := range chain.Entries {
		for _, finding := range entry.Findings {
			switch {
			case finding.Status != proof.Closed && finding.ID == id:
				return finding, Skipped{}
			case finding.Status != proof.Closed:
				open = append(open, finding.ID)
			case finding.ID == id:
				closed = finding
			}
		}
	}
	failure := &bifold.Error{Remedy: "List the open ones with `ana proof findings`."}
	if closed == nil {
		failure.Kind, failure.Message = project.KindNotFound, fmt.Sprintf("no finding has the id %.200q", id)
		failure.Details = map[string]any{"code": "FINDING_NOT_FOUND"}
		if nearest := suggest.Nearest(id, open, 3); len(nearest) > 0 {
			failure.Message += "; nearest: " + strings.Join(nearest, ", ")
		}
		return nil, Skipped{id, "not found", failure}
	}
	failure.Kind, failure.Message = KindClosed, fmt.Sprintf("%s is already closed: %s", id, closed.JSON.Get("closed_reason").Str)
	failure.Details = map[string]any{"code": "ALREADY_CLOSED"}
	for _, key := range []string{"closed_reason", "closed_at", "closed_by"} {
		failure.Details[key] = closed.JSON.Get(key).Value()
	}
	return nil, Skipped{id, "already closed", failure}
}

// closeFinding sets Anatomia's fields, and seals an event that says the same.
func (u *update) closeFinding(finding *proof.Finding, reason, by string) error {
	// The chain holds entries, an entry findings.
	layout := u.layout.Inside().Inside().Inside().Inside()
	text := finding.JSON.Raw
	for _, member := range [][2]string{{"status", proof.Closed}, {"closed_reason", reason}, {"closed_at", u.now}, {"closed_by", by}} {
		text = layout.Set(text, member[0], layout.Encode(member[1]))
	}
	u.edits = append(u.edits, splice.Edit{Old: finding.JSON, New: text})
	return u.addEvent(&storedEvent{
		Type: proof.EventClose, Slug: finding.Entry.Slug, Entry: finding.Entry.Hash, Finding: finding.ID, Reason: reason, ClosedBy: by,
	})
}
