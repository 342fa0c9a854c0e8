package proof

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/ana/provenance"
)

// ownCommits bounds the search for the commit that holds what a proof tested.
// It comes soon after the proof, or after the rest of its rebased branch.
const ownCommits = 20

// Place is where a file or a finding is now.
type Place struct {
	// File is the path from the root, after renames.
	File string
	// Line is 0 if the finding has none, or its code is gone.
	Line      int
	Freshness provenance.Freshness
}

// fate is what became of one file after one entry.
type fate struct {
	file  string
	state provenance.State
	// commits are those that changed it.
	commits []int
	// object is its content at the entry's time, where git has it.
	object string
	// unseen marks a missing file that nothing shows to have been there.
	unseen bool
}

func (f fate) freshness() provenance.Freshness {
	return provenance.Freshness{State: f.state, CommitsSince: len(f.commits)}
}

// Finding says where a finding is now, and whether its file has changed.
func (l *Look) Finding(finding *Finding) Place {
	if finding.File == "" {
		return Place{Freshness: provenance.Freshness{State: provenance.Unknown}}
	}
	name := l.nameOf(finding)
	recorded := ""
	if finding.Entry.FileHashes != nil {
		recorded = finding.Entry.FileHashes[finding.JSON.Get("original_file").Str]
	}
	fate := l.fate(finding.Entry, name, recorded)
	// A bare name may stand for a file in any folder.
	if fate.unseen && (l.past.head == "" || !strings.Contains(name, "/")) {
		fate.state = provenance.Unknown
	}
	return Place{File: fate.file, Line: l.lineOf(finding, fate), Freshness: fate.freshness()}
}

// File says what became of one of an entry's files.
func (l *Look) File(entry *Entry, name string) Place {
	fate := l.fate(entry, name, entry.FileHashes[name])
	return Place{File: fate.file, Freshness: fate.freshness()}
}

// Entry sums up what became of an entry's files, and lists those that have
// changed or gone. The entry is deleted only when they all are.
func (l *Look) Entry(entry *Entry) (provenance.Freshness, []string) {
	names := entry.Files
	if entry.FileHashes != nil {
		names = slices.Sorted(maps.Keys(entry.FileHashes))
	}
	count, commits, changed := map[provenance.State]int{}, map[int]bool{}, []string{}
	for _, name := range names {
		recorded, hashed := entry.FileHashes[name]
		if hashed && recorded == "" && l.stat(name).missing {
			continue // The change itself deleted it.
		}
		fate := l.fate(entry, name, recorded)
		if hashed && recorded == "" {
			fate.state = provenance.Changed
		}
		if fate.unseen {
			continue
		}
		count[fate.state]++
		for _, commit := range fate.commits {
			commits[commit] = true
		}
		if fate.state == provenance.Changed || fate.state == provenance.Deleted {
			changed = append(changed, fate.file)
		}
	}
	freshness := provenance.Freshness{State: provenance.Unknown, CommitsSince: len(commits)}
	switch {
	case len(changed) > 0 && len(count) == 1 && count[provenance.Deleted] > 0:
		freshness.State = provenance.Deleted
	case len(changed) > 0:
		freshness.State = provenance.Changed
	case count[provenance.Current] > 0:
		freshness.State = provenance.Current
	}
	return freshness, changed
}

// nameOf is the path that a finding meant. Anatomia's agents often wrote only
// its end, which the files of their own change complete.
func (l *Look) nameOf(finding *Finding) string {
	name, files := path.Clean(finding.File), finding.Entry.Files
	if finding.Entry.FileHashes != nil || slices.Contains(files, name) || !l.stat(name).missing {
		return name
	}
	endsSo := func(file string) bool { return endsWithPath(file, name) }
	if at := slices.IndexFunc(files, endsSo); at >= 0 && !slices.ContainsFunc(files[at+1:], endsSo) {
		return files[at]
	}
	return name
}

// fate decides by the recorded digest where there is one, and else by commits.
func (l *Look) fate(entry *Entry, name, recorded string) fate {
	if recorded != "" && l.digest(name) == recorded {
		return fate{file: name, state: provenance.Current}
	}
	file, trail := l.trail(name, entry.completed)
	if recorded == "" {
		return l.fateByCommits(entry, name, file, trail)
	}
	found := fate{file: file, state: provenance.Changed}
	switch now := l.digest(file); {
	case now == recorded:
		return fate{file: file, state: provenance.Current}
	case l.stat(file).missing:
		found.state = provenance.Deleted
	case now == "":
		found.state = provenance.Unknown
	}
	// A proof is committed after it is recorded, and a rebase or a squash commits
	// it again. Neither is a change since.
	for i, e := range slices.Backward(trail[:min(len(trail), ownCommits)]) {
		if e.After != "" && l.objectDigest(e.After) == recorded {
			trail = trail[i+1:]
			break
		}
	}
	found.commits = contentChanges(trail)
	return found
}

func (l *Look) fateByCommits(entry *Entry, name, file string, trail []edit) fate {
	found := fate{file: file, state: provenance.Unknown}
	// Anatomia appends an entry after its work is merged, often in the same second.
	for len(trail) > 0 && trail[0].time <= entry.completed.Unix() && trail[0].To == "" {
		trail = trail[1:]
	}
	found.commits = contentChanges(trail)
	sawAll := l.editsSince(entry.completed) != nil && l.past.knownFrom <= entry.completed.Unix()
	atEntry := ""
	if len(trail) > 0 {
		atEntry = trail[0].Before
	} else if l.past.edits != nil {
		atEntry = l.objectAtHead(name)
	}
	if sawAll {
		found.object = atEntry
	}
	switch {
	case l.stat(file).missing:
		found.state, found.unseen = provenance.Deleted, len(trail) == 0 && atEntry == ""
	case len(found.commits) > 0:
		found.state = provenance.Changed
	case atEntry == "" || l.digest(file) == "" || l.objectDigest(atEntry) == "":
	case l.digest(file) != l.objectDigest(atEntry):
		found.state = provenance.Changed
	case sawAll:
		found.state = provenance.Current
	}
	return found
}

// contentChanges leaves out commits that only moved the file or changed its mode.
func contentChanges(trail []edit) []int {
	var commits []int
	for _, e := range trail {
		if e.Before != e.After {
			commits = append(commits, e.commit)
		}
	}
	return commits
}
