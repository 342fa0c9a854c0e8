package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/bifold/bifold/internal/safefile"
)

// maxRefListSize bounds packed-refs and shallow. A longer packed-refs is left to git.
const maxRefListSize = 8 << 20

// Head is what a work tree has checked out.
type Head struct {
	// Commit is the full hash, or "" before the first commit.
	Commit string
	// Branch is the short name, or "" when HEAD is detached.
	Branch string
}

// Head reads HEAD from the git directory's files, so that it is cheap enough
// for every answer. It runs git only for other ways of storing references.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	if head, ok := r.headFromFiles(); ok {
		return head, nil
	}
	var head Head
	name, err := r.Output(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil && !Exited(err, 1) {
		return head, err
	}
	head.Branch = strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/")
	if head.Commit, err = r.CommitOf(ctx, "HEAD"); Exited(err, 1) {
		return head, nil
	}
	return head, err
}

// CommitOf returns the full hash of the commit that revision names. If there is
// none, the error is git's exit status 1.
func (r *Repo) CommitOf(ctx context.Context, revision string) (string, error) {
	out, err := r.Output(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(string(out)), err
}

func (r *Repo) headFromFiles() (Head, bool) {
	line, err := readLine(filepath.Join(r.GitDir, "HEAD"))
	if err != nil || IsHash(line) {
		return Head{Commit: line}, err == nil
	}
	branch, ok := strings.CutPrefix(line, "ref: refs/heads/")
	// A repository that keeps its references in a reftable has this placeholder.
	if !ok || branch == ".invalid" || !filepath.IsLocal(branch) {
		return Head{}, false
	}
	commit, err := readLine(filepath.Join(r.CommonDir, "refs", "heads", branch))
	if err == nil {
		return Head{Commit: commit, Branch: branch}, IsHash(commit)
	}
	path := filepath.Join(r.CommonDir, "packed-refs")
	if _, err := os.Lstat(path); os.IsNotExist(err) {
		return Head{Branch: branch}, true
	}
	packed, err := safefile.Read(path, maxRefListSize)
	before, _, found := strings.Cut(string(packed), " refs/heads/"+branch+"\n")
	if !found {
		return Head{Branch: branch}, err == nil
	}
	commit = before[strings.LastIndexByte(before, '\n')+1:]
	return Head{Commit: commit, Branch: branch}, IsHash(commit)
}

// ShallowCommits lists the commits whose parents a shallow clone lacks. It is
// empty in a complete clone.
func (r *Repo) ShallowCommits() []string {
	data, _ := safefile.Read(filepath.Join(r.CommonDir, "shallow"), maxRefListSize) // Absent unless shallow.
	return strings.Fields(string(data))
}

// IsHash reports whether s is a full SHA-1 or SHA-256 object name.
func IsHash(s string) bool {
	if len(s) != 40 && len(s) != 64 {
		return false
	}
	return !strings.ContainsFunc(s, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}
