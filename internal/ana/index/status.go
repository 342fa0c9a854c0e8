package index

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/ignore"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

// MaxFileSize is the largest file that a scan reads.
const MaxFileSize = 2 << 20

// Status is how a path in the work tree stands to the index.
type Status string

// The statuses. Only for StatusIndexed is "nothing imports this" a measurement.
const (
	StatusIndexed     Status = "indexed"
	StatusChanged     Status = "changed" // its content is not what was scanned
	StatusNew         Status = "new"
	StatusMissing     Status = "missing"
	StatusIgnored     Status = "ignored"     // ignored, vendored, or in another checkout
	StatusUnsupported Status = "unsupported" // its imports are not read, or nothing of it is
)

// Status compares a path from the root with what is on disk now, by content. It
// does not run git. Skipped tells why a file is ignored, or was not read.
func (x *Index) Status(root *project.Root, file string) Status {
	if id, ok := x.Lookup(file); ok {
		return x.statusOf(root, id)
	}
	if !root.Exists(file) {
		return StatusMissing
	}
	switch skip, skipped := x.Skipped(file); {
	case !skipped && !isIgnored(IgnoreRules(root), file):
		return StatusNew
	case !skipped, skip.Reason == SkipIgnored, skip.Reason == SkipVendored, skip.Reason == SkipRepository:
		return StatusIgnored
	}
	return StatusUnsupported
}

func (x *Index) statusOf(root *project.Root, id FileID) Status {
	content, err := root.Read(x.Path(id), MaxFileSize)
	switch {
	case errors.Is(err, safefile.ErrNotRegular), err != nil && !root.Exists(x.Path(id)):
		return StatusMissing
	case err != nil, HashOf(content) != x.files[id].hash:
		return StatusChanged
	case x.Is(id, Unsupported):
		return StatusUnsupported
	}
	return StatusIndexed
}

// IgnoreRules returns the rules of a project's .gitignore files and of its
// clone's info/exclude. It does not know the user's global ones.
func IgnoreRules(root *project.Root) *ignore.Matcher {
	return ignore.New(func(name string) []byte {
		// A file that cannot be read has no rules, to git as well.
		rules, _ := root.Read(name, MaxFileSize)
		if path.Dir(name) != "." {
			return rules
		}
		repo, err := git.Open(root.Dir)
		if err != nil || repo.Prefix() != "" {
			return rules
		}
		local, _ := safefile.Read(filepath.Join(repo.CommonDir, "info", "exclude"), MaxFileSize)
		return append(append(local, '\n'), safefile.Text(rules)...)
	})
}

// IsInternal reports whether a path belongs to git or to ana, and so to no scan.
func IsInternal(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == ".git" || part == project.AnaDir {
			return true
		}
	}
	return false
}

func isIgnored(rules *ignore.Matcher, name string) bool {
	return IsInternal(name) || rules.Ignored(name)
}
