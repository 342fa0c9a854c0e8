package index

import (
	"context"
	"io/fs"
	"os"
	"path"
	"sync"
	"time"

	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/ignore"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	// MaxDrift is how many differing files a Drift names before it stops looking.
	MaxDrift = 20
	// A server looks at the whole tree at most once in driftPeriod, and spends at
	// most one part in driftShare of its time on that.
	driftPeriod = time.Second
	driftShare  = 20
)

// Drift is how a work tree has moved away from its index.
type Drift struct {
	// Files are the source files and manifests that changed, so that the graph may be wrong.
	Files []string
	// HeadMoved reports that history now ends at another commit. With no Files,
	// the graph is still right.
	HeadMoved bool
}

type driftMemo struct {
	mu    sync.Mutex
	until time.Time
	drift Drift
}

// Drift looks for changes anywhere in the work tree. That costs a system call
// for each source file, so an answer is reused for a moment; ask Status about
// the files that must be exact.
func (x *Index) Drift(ctx context.Context, root *project.Root) Drift {
	memo := &x.drift
	memo.mu.Lock()
	defer memo.mu.Unlock()
	if start := time.Now(); start.After(memo.until) {
		memo.drift = Drift{Files: x.driftedFiles(root, start), HeadMoved: x.headMoved(ctx, root)}
		memo.until = time.Now().Add(max(driftPeriod, driftShare*time.Since(start)))
	}
	return memo.drift
}

func (x *Index) headMoved(ctx context.Context, root *project.Root) bool {
	repo, err := git.Open(root.Dir)
	if err != nil {
		return false
	}
	head, err := repo.Head(ctx)
	return err == nil && head.Commit != x.Head
}

func (x *Index) driftedFiles(root *project.Root, now time.Time) []string {
	unchanged := func(name string, stamp Stamp) bool {
		info, err := os.Lstat(root.Path(name))
		return err == nil && stamp.Matches(StampOf(info, now))
	}
	search := newFileSearch{Index: x, extensions: map[string]bool{}, rules: IgnoreRules(root)}
	for id := FileID(0); int(id) < x.Len() && len(search.found) < MaxDrift; id++ {
		if !x.Is(id, Unsupported) {
			search.extensions[path.Ext(x.Path(id))] = true
		} else if !x.Is(id, Manifest) {
			continue
		}
		if unchanged(x.Path(id), x.files[id].stamp) {
			continue
		}
		if status := x.statusOf(root, id); status == StatusChanged || status == StatusMissing {
			search.found = append(search.found, x.Path(id))
		}
	}
	dir, err := root.Open()
	if err != nil {
		return search.found
	}
	defer dir.Close()
	for i, stamp := range x.folderStamps {
		if folder := x.folderPaths.at(i); fs.ValidPath(folder) && !unchanged(folder, stamp) {
			search.in(dir.FS(), folder)
		}
	}
	return search.found
}

// A newFileSearch finds files that the index lacks, of the kinds that it has parsed.
type newFileSearch struct {
	*Index
	extensions map[string]bool
	rules      *ignore.Matcher
	found      []string
}

func (s *newFileSearch) in(tree fs.FS, folder string) {
	for _, entry := range safefile.List(tree, folder) {
		name := path.Join(folder, entry.Name())
		switch {
		case len(s.found) >= MaxDrift:
			return
		case entry.IsDir():
			if _, known := s.folderPaths.search(name); !known && s.wouldScan(name+"/") && !HoldsCheckout(tree, name) {
				s.in(tree, name)
			}
		case entry.Type().IsRegular() && s.extensions[path.Ext(name)]:
			if _, known := s.Lookup(name); !known && s.wouldScan(name) {
				s.found = append(s.found, name)
			}
		}
	}
}

func (s *newFileSearch) wouldScan(name string) bool {
	_, skipped := s.Skipped(name)
	return !skipped && !isIgnored(s.rules, name)
}

// HoldsCheckout reports whether a folder is the top of a git work tree of its own.
func HoldsCheckout(tree fs.FS, folder string) bool {
	_, err := fs.Lstat(tree, path.Join(folder, ".git"))
	return err == nil
}
