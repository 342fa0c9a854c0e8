package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/project"
)

// The ends of a change that are not commits.
const (
	WorkTree    = "worktree"
	StagingArea = "staged"
)

const fetchRemedy = "In a shallow clone, fetch the history first: `git fetch --unshallow`, or fetch-depth: 0 in GitHub Actions."

// resolveRange reads a range as git diff does: REV, A..B, A...B or REV^!.
func resolveRange(ctx context.Context, repo *git.Repo, spec string, staged bool) (base, head string, err error) {
	from, to, isRange := strings.Cut(spec, "..")
	if commit, ok := strings.CutSuffix(spec, "^!"); ok && !isRange {
		from, to, isRange = commit+"^", commit, true
	}
	if !isRange {
		if head = WorkTree; staged {
			head = StagingArea
		}
		if spec == "" {
			current, err := repo.Head(ctx)
			return current.Commit, head, err
		}
		base, err = commitOf(ctx, repo, spec)
		return base, head, err
	}
	if staged {
		return "", "", bifold.Usagef("Give either the range or --staged.", "%s ends at a commit, and --staged at the staging area", spec)
	}
	to, sinceParting := strings.CutPrefix(to, ".")
	if head, err = commitOf(ctx, repo, to); err != nil {
		return "", "", err
	}
	if base, err = commitOf(ctx, repo, from); err != nil || !sinceParting {
		return base, head, err
	}
	if base, err = repo.MergeBase(ctx, base, head); err == nil && base == "" {
		err = &bifold.Error{Kind: project.KindNotFound, Message: "the two sides of " + spec + " have no commit in common", Remedy: fetchRemedy}
	}
	return base, head, err
}

func commitOf(ctx context.Context, repo *git.Repo, revision string) (string, error) {
	revision = cmp.Or(revision, "HEAD")
	commit, err := repo.CommitOf(ctx, revision)
	if git.Exited(err, 1) {
		return "", &bifold.Error{
			Kind:    project.KindNotFound,
			Message: fmt.Sprintf("%q names no commit", revision),
			Remedy:  "Give a commit or a range, such as main...HEAD; to ask about a file, use `ana impact`. " + fetchRemedy,
		}
	}
	return commit, err
}
