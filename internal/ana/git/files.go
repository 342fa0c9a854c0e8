package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Mode is the kind of a tree entry, as git writes it.
type Mode string

// The modes that are not regular files.
const (
	ModeSymlink   Mode = "120000"
	ModeSubmodule Mode = "160000"
)

// Entry is a path in a commit or in the staging area.
type Entry struct {
	Path string
	Mode Mode
	// Object names the content, for Blobs.Read.
	Object string
}

// Files lists, sorted, what git counts as this checkout: tracked paths, which
// may be absent from the disk, and untracked ones that nothing ignores. An
// untracked repository or work tree inside it is one path that ends in "/".
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	return r.listFiles(ctx, "--cached", "--others")
}

// Ignored lists, sorted, the untracked paths that an ignore rule covers. A
// folder with nothing else in it is one path that ends in "/".
func (r *Repo) Ignored(ctx context.Context) ([]string, error) {
	return r.listFiles(ctx, "--others", "--ignored", "--directory")
}

func (r *Repo) listFiles(ctx context.Context, options ...string) ([]string, error) {
	out, err := r.Output(ctx, append([]string{"ls-files", "-z", "--exclude-standard"}, options...)...)
	if err != nil {
		return nil, err
	}
	paths := records(out)
	slices.Sort(paths)
	// A path with a merge conflict is listed once for each side.
	return slices.Compact(paths), nil
}

// Tree lists the entries of a commit, sorted by path: all, or those at the given paths.
func (r *Repo) Tree(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	out, err := r.Output(ctx, append([]string{"ls-tree", "-r", "-z", "--end-of-options", commit}, paths...)...)
	if err != nil {
		return nil, err
	}
	return parseEntries(out, 2) // MODE TYPE OBJECT
}

// Staged lists the entries of the staging area, sorted by path. A path with a
// merge conflict has the first of its sides.
func (r *Repo) Staged(ctx context.Context) ([]Entry, error) {
	out, err := r.Output(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	return parseEntries(out, 1) // MODE OBJECT STAGE
}

func parseEntries(out []byte, objectField int) ([]Entry, error) {
	var entries []Entry
	for _, record := range records(out) {
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if path == "" || len(fields) != 3 || !IsHash(fields[objectField]) {
			return nil, fmt.Errorf("unexpected entry from git: %.100q", record)
		}
		entries = append(entries, Entry{Path: path, Mode: Mode(fields[0]), Object: fields[objectField]})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path }), nil
}

// records splits the output of a command that was given -z.
func records(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// Differs reports whether any of a few regular files on disk is not as a commit has it.
func (r *Repo) Differs(ctx context.Context, commit string, paths []string) (bool, error) {
	if len(paths) == 0 {
		return false, nil
	}
	entries, err := r.Tree(ctx, commit, paths...)
	if err != nil {
		return false, err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return false, err
	}
	defer root.Close()
	return len(entries) != len(paths) || slices.ContainsFunc(entries, func(e Entry) bool { return !holds(root, e, e.Object) }), nil
}
