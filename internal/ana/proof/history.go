package proof

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bifold/bifold/internal/ana/git"
)

// branchLife is how long before a proof another branch may have renamed its
// file. A rebase then leaves the proof with a name that was already gone.
const branchLife = 30 * 24 * time.Hour

// past is as much of the history of one HEAD as questions have needed.
type past struct {
	head string
	// edits lists by path, oldest first, what commits did from since onward.
	edits map[string][]edit
	since time.Time
	// knownFrom is the Unix time before which the history cannot be seen.
	knownFrom int64
	failed    bool
	tree      []git.Entry
	treeRead  bool
}

// edit is what one commit did to a path.
type edit struct {
	git.Step
	// commit counts from the oldest commit that was read.
	commit int
	time   int64
}

// editsSince returns the history, or nil without one. The first question reads
// only as far back as it needs; one that needs more reads it for the whole chain.
func (l *Look) editsSince(since time.Time) map[string][]edit {
	p := l.past
	if p.head == "" || p.failed || since.Unix() <= 0 {
		return nil
	}
	if p.edits != nil && !since.Before(p.since) {
		return p.edits
	}
	if p.edits != nil {
		for _, entry := range l.chain.Entries {
			if earliest := entry.completed.Add(-branchLife); earliest.Unix() > 0 && earliest.Before(since) {
				since = earliest
			}
		}
	}
	timeline, err := l.repo.Timeline(l.ctx, p.head, since)
	if p.failed = err != nil; p.failed {
		return nil
	}
	p.edits, p.since, p.knownFrom = map[string][]edit{}, since, timeline.KnownFrom
	// Only what happened to the chain's own files is worth a server's memory.
	wanted := l.chain.baseNames()
	for i, commit := range timeline.Commits {
		for _, step := range commit.Steps {
			if !wanted[baseName(step.Path)] && !wanted[baseName(step.To)] {
				continue
			}
			p.edits[step.Path] = append(p.edits[step.Path], edit{step, i, commit.Time})
			if step.To != "" {
				wanted[baseName(step.To)] = true
				p.edits[step.To] = append(p.edits[step.To], edit{git.Step{Path: step.To, After: step.After}, i, commit.Time})
			}
		}
	}
	return p.edits
}

// baseNames holds the last segment of every path in the chain.
func (c *Chain) baseNames() map[string]bool {
	names := map[string]bool{}
	for _, entry := range c.Entries {
		for _, file := range slices.AppendSeq(slices.Clip(entry.Files), maps.Keys(entry.FileHashes)) {
			names[baseName(file)] = true
		}
		for _, remark := range slices.Concat(entry.Findings, entry.Concerns) {
			names[baseName(remark.File)] = true
		}
	}
	delete(names, "")
	return names
}

// trail follows a file from a time to the present. It returns the file's name
// now and the edits on the way. A name that is still in use has not moved.
func (l *Look) trail(name string, since time.Time) (string, []edit) {
	if !l.stat(name).missing {
		return name, l.editsOf(name, since)
	}
	// The longer span is asked for first, so that git runs once.
	earlier := l.editsOf(name, since.Add(-branchLife))
	trail := l.editsOf(name, since)
	if last := len(earlier) - 1; len(trail) == 0 && last >= 0 && earlier[last].To != "" {
		since, trail = since.Add(-branchLife), earlier[last:]
	}
	for next := 0; l.stat(name).missing; {
		at := slices.IndexFunc(trail[next:], func(e edit) bool { return e.To != "" })
		if at < 0 {
			if to := l.stagedRenames()[name]; to != "" {
				name = to
			}
			break
		}
		next += at + 1
		rename := trail[next-1]
		name, trail = rename.To, slices.Clip(trail[:next])
		for _, e := range l.editsOf(name, since) {
			if e.commit > rename.commit {
				trail = append(trail, e)
			}
		}
	}
	return name, trail
}

// editsOf includes the second of since itself, as git keeps no finer time.
func (l *Look) editsOf(name string, since time.Time) []edit {
	edits := l.editsSince(since)[name]
	if first := slices.IndexFunc(edits, func(e edit) bool { return e.time >= since.Unix() }); first >= 0 {
		return edits[first:]
	}
	return nil
}

func (l *Look) stagedRenames() map[string]string {
	if l.staging.renames == nil && l.past.head != "" {
		l.staging.renames = map[string]string{}
		steps, _ := l.repo.StagedSteps(l.ctx, l.past.head) // Without them a moved file reads as deleted.
		for _, step := range steps {
			l.staging.renames[step.Path] = step.To
		}
	}
	return l.staging.renames
}

// objectAtHead names a file's committed content, or is "".
func (l *Look) objectAtHead(name string) string {
	p := l.past
	if !p.treeRead && p.head != "" {
		p.tree, _ = l.repo.Tree(l.ctx, p.head) // Without it freshness is unknown.
		p.treeRead = true
	}
	at, found := slices.BinarySearchFunc(p.tree, name, func(entry git.Entry, name string) int { return strings.Compare(entry.Path, name) })
	if !found || p.tree[at].Mode == git.ModeSymlink || p.tree[at].Mode == git.ModeSubmodule {
		return ""
	}
	return p.tree[at].Object
}
