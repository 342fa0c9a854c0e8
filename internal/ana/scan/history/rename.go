package history

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/bifold/bifold/internal/ana/git"
)

const (
	// MinSimilarity is git's own threshold for a rename.
	MinSimilarity = 0.5
	// maxCandidates bounds the deleted files that one added file is compared with.
	maxCandidates = 64
	maxBlobSize   = 1 << 20
	// maxAbsent is how many contents in a row a clone may lack before the search
	// gives up: a partial clone has no old ones, and asking for each is slow.
	maxAbsent = 16
)

// emptyObjects name the empty file, which is the same in every place and so says nothing.
var emptyObjects = []string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}

// pairExact turns an addition and a deletion of the same content into a rename.
func pairExact(paths []string, edits []Edit) []Edit {
	var deleted map[string][]int
	for i, e := range edits {
		if e.Kind == Deleted && e.Object != "" {
			if deleted == nil {
				deleted = map[string][]int{}
			}
			deleted[e.Object] = append(deleted[e.Object], i)
		}
	}
	for i, e := range edits {
		twins := deleted[e.Object]
		if e.Kind != Added || len(twins) == 0 {
			continue
		}
		at := slices.IndexFunc(twins, func(j int) bool { return sameName(paths, e, edits[j]) })
		if at < 0 && slices.Contains(emptyObjects, e.Object) {
			continue
		}
		at = max(at, 0)
		pair(&edits[i], &edits[twins[at]])
		deleted[e.Object] = slices.Delete(twins, at, at+1)
	}
	return tidy(edits)
}

func sameName(paths []string, a, b Edit) bool {
	return path.Base(paths[a.Path]) == path.Base(paths[b.Path])
}

// absorbed marks a deletion that became part of a rename, until tidy drops it.
const absorbed Kind = 255

func pair(added, deleted *Edit) {
	*added = Edit{Kind: Renamed, Path: added.Path, From: deleted.Path}
	*deleted = Edit{Kind: absorbed}
}

// tidy drops absorbed deletions, and forgets contents once no pair is left to find.
func tidy(edits []Edit) []Edit {
	edits = slices.DeleteFunc(edits, func(e Edit) bool { return e.Kind == absorbed })
	if !slices.ContainsFunc(edits, open(Added)) || !slices.ContainsFunc(edits, open(Deleted)) {
		for i := range edits {
			edits[i].Object = ""
		}
	}
	return edits
}

func open(kind Kind) func(Edit) bool {
	return func(e Edit) bool { return e.Kind == kind && e.Object != "" }
}

// followRenames finds the files that were moved and edited in one commit. That
// takes reading both versions, so it is done only for a file that still exists.
func followRenames(ctx context.Context, repo *git.Repo, log *Log) error {
	f := renameFinder{paths: log.Paths, blobs: repo.Blobs(), exists: map[int32]bool{}}
	defer f.blobs.Close()
	for i := 0; i < len(log.Commits) && f.absent < maxAbsent; i++ {
		c := &log.Commits[i]
		for _, e := range c.Edits {
			// The newest edit of a path says whether it is there now.
			if _, seen := f.exists[e.Path]; !seen {
				f.exists[e.Path] = e.Kind != Deleted
			}
		}
		if slices.ContainsFunc(c.Edits, open(Added)) {
			if c.Edits = f.pairEdited(ctx, c.Edits); f.err != nil {
				return f.err
			}
		}
		for _, e := range c.Edits {
			if e.Kind == Renamed {
				f.exists[e.From] = f.exists[e.Path]
			}
		}
	}
	return nil
}

type renameFinder struct {
	paths    []string
	blobs    *git.Blobs
	exists   map[int32]bool
	sketches map[string]sketch // of the commit in hand, by object
	absent   int
	err      error
}

func (f *renameFinder) pairEdited(ctx context.Context, edits []Edit) []Edit {
	f.sketches = map[string]sketch{}
	var added, deleted []*Edit
	named := map[string][]*Edit{}
	for i := range edits {
		switch e := &edits[i]; {
		case open(Added)(*e) && f.exists[e.Path]:
			added = append(added, e)
		case open(Deleted)(*e):
			deleted = append(deleted, e)
			name := stem(f.paths[e.Path])
			named[name] = append(named[name], e)
		}
	}
	// Most moves keep the name, and trying those first spares reading the other files.
	for _, e := range added {
		f.pairBest(ctx, []*Edit{e}, named[stem(f.paths[e.Path])])
	}
	f.pairBest(ctx, added, deleted)
	for _, e := range added {
		e.Object = ""
	}
	return tidy(edits)
}

func stem(file string) string {
	name := path.Base(file)
	return name[:len(name)-len(path.Ext(name))]
}

// pairBest makes renames of the pairs that are similar enough, the closest first.
func (f *renameFinder) pairBest(ctx context.Context, added, deleted []*Edit) {
	deleted = slices.DeleteFunc(slices.Clone(deleted), func(e *Edit) bool { return e.Kind != Deleted })
	if len(deleted) > maxCandidates {
		return
	}
	type match struct {
		added, deleted *Edit
		score          float64
	}
	var matches []match
	for _, a := range added {
		for _, d := range deleted {
			if a.Kind != Added {
				break
			}
			if score := similarity(f.sketch(ctx, a.Object), f.sketch(ctx, d.Object)); score >= MinSimilarity {
				matches = append(matches, match{a, d, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	for _, m := range matches {
		if m.added.Kind == Added && m.deleted.Kind == Deleted {
			pair(m.added, m.deleted)
		}
	}
}

// sketch is empty for a content that cannot be had, which is then like no other.
func (f *renameFinder) sketch(ctx context.Context, object string) sketch {
	s, ok := f.sketches[object]
	if ok || f.err != nil || f.absent >= maxAbsent {
		return s
	}
	switch content, err := f.blobs.Read(ctx, object, maxBlobSize); {
	case err == nil:
		s, f.absent = sketchOf(content), 0
	case errors.Is(err, git.ErrBlobAbsent):
		f.absent++
	case !errors.Is(err, git.ErrBlobTooLarge):
		f.err = err
	}
	f.sketches[object] = s
	return s
}
