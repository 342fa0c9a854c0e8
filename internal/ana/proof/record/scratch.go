package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

// maxCopiedBytes is the largest file of a scratch copy. A larger one is left out.
const maxCopiedBytes = 256 << 20

const modeExecutable git.Mode = "100755"

// installed are the ignored folders that a copy links to, since tests cannot run without them.
var installed = []string{"node_modules", ".venv", "venv", "vendor"}

// scratch makes temporary work trees of an old commit. They are written from
// git's objects, so the user's repository gains no worktree, runs no hook and
// needs no cleaning after a kill.
type scratch struct {
	dir  string
	repo *git.Repo
	// prefix leads from the top of the repository to the project's root.
	prefix string
	base   []git.Entry
	edits  []git.Edit
	links  []string
}

func newScratch(ctx context.Context, atRoot *git.Repo, base string) (*scratch, error) {
	repo, err := git.Open(atRoot.Top)
	if err != nil {
		return nil, err
	}
	s := &scratch{repo: repo, prefix: atRoot.Prefix()}
	if s.base, err = repo.Tree(ctx, base); err != nil {
		return nil, err
	}
	if s.edits, err = repo.Changes(ctx, base); err != nil {
		return nil, err
	}
	ignored, err := repo.Ignored(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range ignored {
		if slices.Contains(installed, path.Base(name)) {
			s.links = append(s.links, strings.TrimSuffix(name, "/"))
		}
	}
	s.dir, err = os.MkdirTemp("", "ana-prove-")
	return s, err
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

// build writes the old commit with some of the present edits, and returns the
// project's root in it.
func (s *scratch) build(ctx context.Context, name string, wanted func(git.Edit) bool) (string, error) {
	// Some tools take a project's name from its folder.
	top := filepath.Join(s.dir, name, filepath.Base(s.repo.Top))
	dir := filepath.Join(top, filepath.FromSlash(s.prefix))
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = s.fill(ctx, top, slices.DeleteFunc(slices.Clone(s.edits), func(edit git.Edit) bool { return !wanted(edit) }))
	}
	if err != nil && ctx.Err() == nil {
		return "", &bifold.Error{
			Kind: project.KindWrite, Err: err, Message: fmt.Sprintf("cannot copy the old code: %v", err),
			Remedy: "Nothing was recorded. Make room in the temporary folder or, in a partial clone, fetch the base commit's files.",
		}
	}
	return dir, err
}

func (s *scratch) fill(ctx context.Context, top string, edits []git.Edit) error {
	// Writing through a Root, no link that was just written leads out of the copy.
	target, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer target.Close()
	source, err := os.OpenRoot(s.repo.Top)
	if err != nil {
		return err
	}
	defer source.Close()
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	blobs := s.repo.Blobs()
	defer blobs.Close()
	for _, entry := range s.base {
		if edited[entry.Path] || entry.Mode == git.ModeSubmodule {
			continue
		}
		content, err := blobs.Read(ctx, entry.Object, maxCopiedBytes)
		if err == nil {
			err = putFile(target, entry.Path, entry.Mode, content)
		}
		if err != nil && !errors.Is(err, git.ErrBlobTooLarge) {
			return fmt.Errorf("%s: %w", entry.Path, err)
		}
	}
	for _, edit := range edits {
		if err := copyFile(source, target, edit.Path); err != nil {
			return err
		}
	}
	for _, link := range s.links {
		// Where a link cannot be made the tests fail in both copies, which proves nothing.
		_ = target.Symlink(filepath.Join(s.repo.Top, link), link)
	}
	return nil
}

// copyFile passes over a file that was deleted, or is not one that git could hold.
func copyFile(source, target *os.Root, name string) error {
	info, err := source.Lstat(name)
	switch {
	case err != nil:
		return nil //nolint:nilerr // the change deleted it
	case info.Mode()&fs.ModeSymlink != 0:
		link, err := source.Readlink(name)
		if err != nil {
			return err
		}
		return putFile(target, name, git.ModeSymlink, []byte(link))
	case !info.Mode().IsRegular() || info.Size() > maxCopiedBytes:
		return nil
	}
	content, err := safefile.ReadIn(source, name, maxCopiedBytes)
	if err != nil {
		return err
	}
	var mode git.Mode
	if info.Mode()&0o100 != 0 {
		mode = modeExecutable
	}
	return putFile(target, name, mode, content)
}

func putFile(target *os.Root, name string, mode git.Mode, content []byte) error {
	// Git itself refuses to check such a path out, as it could plant a hook.
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.EqualFold(part, ".git") }) {
		return nil
	}
	if err := target.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	// Where links cannot be made, git writes their text as a file too.
	if mode == git.ModeSymlink && target.Symlink(string(content), name) == nil {
		return nil
	}
	if mode == modeExecutable {
		return target.WriteFile(name, content, 0o755)
	}
	return target.WriteFile(name, content, 0o644)
}
