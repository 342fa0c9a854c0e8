package project

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bifold/bifold"
)

// MaxFiles is the most files that one question may name.
const MaxFiles = 1000

// Resolve turns a FILE argument, absolute or relative to the folder base, into a
// path from the root with "/". The file need not exist. Windows separators and
// the other Unicode spelling of an accent are understood, unless a file has
// exactly the name that was typed.
func (r *Root) Resolve(base, arg string) (string, error) {
	if arg == "" {
		return "", bifold.Usagef("Name a file of the project.", "a file's name is empty")
	}
	slashed := strings.ReplaceAll(arg, `\`, "/")
	for _, spelling := range []string{arg, slashed, norm.NFC.String(slashed), norm.NFD.String(slashed)} {
		if name, inside := r.relative(base, spelling); inside && r.Exists(name) {
			return name, nil
		}
	}
	if name, inside := r.relative(base, slashed); inside {
		return name, nil
	}
	return "", bifold.Usagef("Name a file under the root, or run ana in that file's project.", "%s is outside the project at %s", arg, r.Dir)
}

func (r *Root) relative(base, path string) (name string, inside bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	path = filepath.Clean(path)
	name, err := filepath.Rel(r.Dir, throughLinks(filepath.Dir(path), filepath.Base(path)))
	if err != nil || !filepath.IsLocal(name) {
		// The path may itself be a link to the root.
		name, err = filepath.Rel(r.Dir, throughLinks(path, ""))
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// throughLinks joins dir and rest, resolving symlinks in as much of dir as exists.
func throughLinks(dir, rest string) string {
	for {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return filepath.Join(dir, rest)
		}
		dir, rest = parent, filepath.Join(filepath.Base(dir), rest)
	}
}
