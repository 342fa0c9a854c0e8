package connect

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bifold/bifold/internal/jsonedit"
	"github.com/bifold/bifold/internal/safefile"
	"github.com/bifold/bifold/internal/tomledit"
)

// format edits one syntax in place.
type format struct {
	maxBytes int64
	get      func(text []byte, path []string, value any) (bool, error)
	set      func(text []byte, path []string, value any) ([]byte, error)
	delete   func(text []byte, path []string) ([]byte, error)
}

var (
	// Claude Code keeps its history of every project in the user's file.
	jsonFormat = format{32 << 20, jsonedit.Get, jsonedit.Set, jsonedit.Delete}
	tomlFormat = format{1 << 20, tomledit.Get, tomledit.Set, tomledit.Delete}
)

var byteOrderMark = []byte("\ufeff")

// file is one of a client's files.
type file struct {
	client
	scope Scope
	path  string
	// project is set for a project's file, which no link may lead out of. A
	// user's file is often a link to a folder of dotfiles, and is followed.
	project string
}

// files returns a client's files, the one that is used by default first.
func (s site) files(c client) []file {
	path, _ := c.user(s.host)
	user := file{client: c, scope: ScopeUser, path: path}
	own := file{c, ScopeProject, filepath.Join(s.project, filepath.FromSlash(c.projectFile)), s.project}
	// In the home folder, most clients' project file is the user's file.
	if c.projectFile == "" || own.path == user.path {
		return []file{user}
	}
	return []file{own, user}
}

// content is a file's text, and the byte order mark that came before it.
type content struct{ mark, text []byte }

// read returns no text for a file that does not exist.
func (f file) read() (content, error) {
	data, err := f.bytes()
	if errors.Is(err, fs.ErrNotExist) {
		return content{}, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return content{}, pathErr.Err
	}
	text := bytes.TrimPrefix(data, byteOrderMark)
	if bytes.IndexByte(text, 0) >= 0 {
		return content{}, errors.New("it is UTF-16 or binary, and the client reads UTF-8")
	}
	return content{data[:len(data)-len(text)], text}, err
}

func (f file) bytes() ([]byte, error) {
	if !filepath.IsAbs(f.path) {
		return nil, errors.New("the home folder is unknown, or a variable that moves it is not an absolute path")
	}
	if f.scope == ScopeUser {
		return safefile.Read(f.path, f.format.maxBytes)
	}
	root, err := os.OpenRoot(f.project)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return safefile.ReadIn(root, filepath.FromSlash(f.projectFile), f.format.maxBytes)
}

// write replaces a file that read has accepted, so any link in a project's
// file is known to stay inside the project. It keeps the link and the mode.
func (f file) write(c content) error {
	path, mode := f.path, fs.FileMode(0o644)
	if f.scope == ScopeUser {
		mode = 0o600 // People add secrets to these files.
	}
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	} else if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("it is a link to %s, which does not exist", target)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safefile.Write(path, slices.Concat(c.mark, c.text), mode)
}
