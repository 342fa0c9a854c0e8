package scan

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/scan/lang/tree"
	"github.com/bifold/bifold/internal/safefile"
)

// workTree is the source on disk. Every access goes through root, so no link leads outside it.
type workTree struct {
	root *os.Root
	// listedAt is before the files were listed: a folder that changed since may hold more.
	listedAt time.Time
}

func (s *scanner) openWorkTree(ctx context.Context) (source, []file, error) {
	root, err := s.root.Open()
	if err != nil {
		return nil, nil, err
	}
	w := &workTree{root: root, listedAt: time.Now()}
	if s.repo != nil {
		files, err := s.listWithGit(ctx)
		if err != nil {
			s.warnf("Files were listed by their .gitignore rules alone, because %v.", err)
		}
		// Git lists nothing in a folder that the repository around it ignores.
		if slices.ContainsFunc(files, func(f file) bool { return f.skip == "" }) {
			return w, files, nil
		}
	}
	return w, s.walk(ctx, root.FS()), nil
}

func (s *scanner) listWithGit(ctx context.Context) ([]file, error) {
	var paths, ignored []string
	var group errgroup.Group
	group.Go(func() (err error) { paths, err = s.repo.Files(ctx); return err })
	group.Go(func() (err error) { ignored, err = s.repo.Ignored(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files := make([]file, 0, len(paths)+len(ignored))
	for _, name := range paths {
		if files = append(files, listed(name, "")); strings.HasSuffix(name, "/") {
			files[len(files)-1].skip = index.SkipRepository
		}
	}
	rules := index.IgnoreRules(s.root)
	for i, name := range ignored {
		// Git also lists a folder that merely has nothing but ignored files in it,
		// followed by those. A file that is added there later is not ignored.
		if i+1 == len(ignored) || !strings.HasSuffix(name, "/") || !strings.HasPrefix(ignored[i+1], name) || rules.Ignored(name) {
			files = append(files, listed(name, index.SkipIgnored))
		}
	}
	return files, nil
}

// walk lists the files as git would, had they just been put in a repository.
func (s *scanner) walk(ctx context.Context, disk fs.FS) []file {
	var files []file
	rules := index.IgnoreRules(s.root)
	// The function below reports no error of its own.
	_ = fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if ctx.Err() != nil || len(files) > MaxFiles {
			return fs.SkipAll
		}
		if name == "." {
			return nil
		}
		f := listed(name, "")
		if entry.IsDir() {
			f.Path += "/"
		}
		switch {
		case err != nil:
			f.skip = index.SkipUnreadable
		case index.IsInternal(name), rules.Ignored(f.Path):
			f.skip = index.SkipIgnored
		case !entry.IsDir():
		case slices.Contains(dependencyFolders, entry.Name()):
			f.skip = index.SkipVendored
		case s.repo != nil && index.HoldsCheckout(disk, name):
			f.skip = index.SkipRepository
		default:
			return nil
		}
		if files = append(files, f); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func (w *workTree) folders(files []index.FileData) []index.Folder {
	names := map[string]bool{".": true}
	for i := range files {
		for dir := tree.Dir(files[i].Path); !names[dir]; dir = tree.Dir(dir) {
			names[dir] = true
		}
	}
	r := &diskReader{root: w.root}
	defer r.close()
	folders := make([]index.Folder, 0, len(names))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		folder := index.Folder{Path: name}
		if info, err := r.lstat(name); err == nil {
			folder.Stamp = index.StampOf(info, w.listedAt)
		}
		folders = append(folders, folder)
	}
	return folders
}

func (w *workTree) reader() reader { return &diskReader{root: w.root} }
func (w *workTree) close()         { w.root.Close() }

// A diskReader keeps the last folder open, as a Root opens every folder of a path in turn.
type diskReader struct {
	root, folder *os.Root
	folderName   string
}

func (r *diskReader) enter(name string) (base string, err error) {
	folderName, base := path.Split(name)
	if r.folder == nil || folderName != r.folderName {
		r.close()
		r.folderName = folderName
		r.folder, err = r.root.OpenRoot(path.Clean(folderName))
	}
	return base, err
}

func (r *diskReader) lstat(name string) (fs.FileInfo, error) {
	base, err := r.enter(name)
	if err != nil {
		return nil, err
	}
	return r.folder.Lstat(base)
}

func (r *diskReader) stat(f *file) {
	switch info, err := r.lstat(f.Path); {
	case errors.Is(err, syscall.ENOTDIR):
		f.absent = true
	case err != nil:
		f.refuse(err)
	case info.Mode().IsRegular():
		f.Stamp = index.StampOf(info, time.Now())
	case info.Mode()&fs.ModeSymlink != 0:
		f.skip = index.SkipSymlink
	case info.IsDir():
		// Git lists a submodule as it does a file.
		f.Path, f.skip = f.Path+"/", index.SkipRepository
	default:
		f.skip = index.SkipUnreadable
	}
}

func (r *diskReader) read(_ context.Context, f *file) ([]byte, error) {
	base, err := r.enter(f.Path)
	if err != nil {
		return nil, err
	}
	return safefile.ReadIn(r.folder, base, index.MaxFileSize)
}

func (r *diskReader) close() {
	if r.folder != nil {
		r.folder.Close()
		r.folder = nil
	}
}
