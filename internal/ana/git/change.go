package git

import (
	"context"
	"slices"
	"strings"
)

// Compare returns what turns one sorted list of entries into another, sorted by
// path. A change of permissions alone is no edit.
func Compare(before, after []Entry) []Edit {
	var edits []Edit
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			edits = append(edits, Edit{Path: before[0].Path, Status: 'D', Object: before[0].blob()})
			before = before[1:]
		case len(before) == 0 || after[0].Path < before[0].Path:
			edits = append(edits, Edit{Path: after[0].Path, Status: 'A', Object: after[0].blob()})
			after = after[1:]
		default:
			if before[0].Object != after[0].Object {
				edits = append(edits, Edit{Path: after[0].Path, Status: 'M'})
			}
			before, after = before[1:], after[1:]
		}
	}
	return edits
}

func (e Entry) blob() string {
	if e.Mode == ModeSubmodule {
		return ""
	}
	return e.Object
}

// Changes returns how the work tree differs from a commit, or from nothing if
// commit is "". Untracked files count, and an added one may have no Object.
func (r *Repo) Changes(ctx context.Context, commit string) ([]Edit, error) {
	var before []Entry
	if commit != "" {
		var err error
		if before, err = r.Tree(ctx, commit); err != nil {
			return nil, err
		}
	}
	after, err := r.WorkTree(ctx, before)
	return Compare(before, after), err
}

// MergeBase returns the commit at which two histories part, or "" if the clone has none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	out, err := r.Output(ctx, "merge-base", "--end-of-options", a, b)
	if Exited(err, 1) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// Find looks a path up in a sorted list of entries.
func Find(entries []Entry, path string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(entries, path, func(e Entry, path string) int { return strings.Compare(e.Path, path) })
	if !ok {
		return Entry{}, false
	}
	return entries[i], true
}
