package project_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symlinks here:", err)
	}
}

func TestFindStopsAtTheWorktree(t *testing.T) {
	dir := testkit.Files(t, map[string]string{
		"outer/.ana/x": "", "outer/src/x": "", "outer/tree/.git": "gitdir: x", "outer/tree/src/x": "", "outer/tree/app/.ana/x": "", "bare/x": "",
	})
	for from, want := range map[string]string{"outer/src": "outer", "outer/tree/src": "outer/tree", "outer/tree/app": "outer/tree/app", "bare": "bare"} {
		if root, err := project.Find(filepath.Join(dir, from)); err != nil || root.Dir != filepath.Join(dir, want) {
			t.Errorf("from %s: got %v, %v; want %s", from, root, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	dir := testkit.Files(t, map[string]string{"root/src/café one.go": "", "secret": ""})
	root := &project.Root{Dir: filepath.Join(dir, "root")}
	symlink(t, root.Dir, filepath.Join(dir, "alias"))
	symlink(t, dir, root.Path("out"))
	symlink(t, "loop", root.Path("loop"))
	const outside = "outside"
	for arg, want := range map[string]string{
		"café one.go":                       "src/café one.go",
		"cafe\u0301 one.go":                 "src/café one.go",
		`..\src\new.go`:                     "src/new.go",
		"..":                                ".",
		"../loop/x":                         "loop/x",
		filepath.Join(dir, "alias/src/new"): "src/new",
		"../../secret":                      outside,
		"../out/secret":                     outside,
	} {
		got, err := root.Resolve(root.Path("src"), arg)
		if err != nil && strings.Contains(err.Error(), outside) {
			got = outside
		}
		if got != want {
			t.Errorf("%q: got %q, %v; want %q", arg, got, err, want)
		}
	}
}

func TestNoLinkLeadsAReadOrWriteAstray(t *testing.T) {
	for link, target := range map[string]string{".ana": "../outside", ".ana/index": "../src", ".ana/index/data": "../../../outside/data"} {
		dir := testkit.Files(t, map[string]string{"root/src/data": "mine", "outside/index/data": "mine", "outside/data": "mine"})
		root := &project.Root{Dir: filepath.Join(dir, "root")}
		if err := os.MkdirAll(filepath.Dir(root.Path(link)), 0o755); err != nil {
			t.Fatal(err)
		}
		symlink(t, target, root.Path(link))
		if err := root.Write(".ana/index/data", []byte("ours")); err == nil || !strings.Contains(err.Error(), "symlink") {
			t.Errorf("writing through %s: %v", link, err)
		}
		if _, err := root.Read(".ana/index/data", 100); err == nil && strings.Contains(target, "outside") {
			t.Errorf("read outside through %s", link)
		}
	}
}

func TestCachedFollowsTheFile(t *testing.T) {
	root := &project.Root{Dir: testkit.Files(t, nil)}
	decodes := 0
	load := func() (string, error) {
		return project.Cached(root, "file", 10, func(data []byte) (string, error) { decodes++; return string(data), nil })
	}
	for _, content := range []string{"one", "two"} {
		if err := root.Write("file", []byte(content)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got, err := load(); got != content || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, content)
			}
		}
	}
	if err := os.Remove(root.Path("file")); err != nil {
		t.Fatal(err)
	}
	if _, err := load(); !errors.Is(err, fs.ErrNotExist) || decodes != 2 {
		t.Errorf("after removal: %v, with %d decodes", err, decodes)
	}
}

func TestCorruptNamesThePosition(t *testing.T) {
	text := []byte("{\n  \"a\": ?}")
	if got := project.Corrupt("x.json", text, json.Unmarshal(text, new(any)), "").Error(); !strings.HasPrefix(got, "x.json:2:8: ") {
		t.Error(got)
	}
}

func TestWriteKeepsPermissions(t *testing.T) {
	root := &project.Root{Dir: testkit.Files(t, map[string]string{"private": ""})}
	if err := os.Chmod(root.Path("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := root.Stat("private")
	if err := root.Write("private", []byte("new")); err != nil {
		t.Fatal(err)
	}
	if after, err := root.Stat("private"); err != nil || after.Mode() != before.Mode() {
		t.Errorf("got %v, %v", after, err)
	}
}
