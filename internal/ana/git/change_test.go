package git

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/testkit"
)

func expectChanges(t *testing.T, dir, commit, want string) {
	t.Helper()
	repo, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	edits, err := repo.Changes(t.Context(), commit)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, edit := range edits {
		got = append(got, fmt.Sprintf("%c %s", edit.Status, edit.Path))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestChangesOfTheWorkTree(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		dir := t.TempDir()
		testkit.Git(t, dir, "init", "--object-format="+format)
		base := testkit.Commit(t, dir, "Start", map[string]string{
			".gitignore": "*.log\n", "crlf": "a\nb\n", "gone": "g", "reverted": "r", "sparse": "s", "sub/é d": "1", "untracked": "u",
		})
		testkit.WriteFiles(t, dir, map[string]string{"reverted": "x", "staged": "s"})
		testkit.Git(t, dir, "add", ".")
		testkit.Git(t, dir, "rm", "--cached", "untracked")
		testkit.Git(t, dir, "update-index", "--skip-worktree", "sparse")
		testkit.WriteFiles(t, dir, map[string]string{"crlf": "a\r\nb\r\n", "reverted": "r", "sub/é d": "2", "sub/new": "", "a.log": ""})
		for _, name := range []string{"gone", "sparse"} {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
		expectChanges(t, dir, base, "D gone, A staged, A sub/new, M sub/é d")
		expectChanges(t, filepath.Join(dir, "sub"), base, "A new, M é d")
		expectChanges(t, filepath.Join(dir, "sub"), "", "A new, A é d")
	}
}

func TestChangesRunNoFilterAndTrustOnlyFreshNotes(t *testing.T) {
	dir := testkit.Files(t, map[string]string{".gitattributes": "*.up filter=up\n", "a.up": "lower", "b.up": "lower"})
	past := time.Now().Add(-time.Hour)
	backdate := func(name string) {
		if err := os.Chtimes(filepath.Join(dir, name), past, past); err != nil {
			t.Fatal(err)
		}
	}
	backdate("a.up")
	backdate("b.up")
	testkit.Git(t, dir, "init")
	testkit.Git(t, dir, "config", "filter.up.clean", "tr a-z A-Z")
	base := testkit.Commit(t, dir, "Start", nil)
	testkit.Git(t, dir, "config", "filter.up.clean", "touch ran; cat")
	expectChanges(t, dir, base, "")

	time.Sleep(20 * time.Millisecond) // past the tick of the file system's clock
	testkit.WriteFiles(t, dir, map[string]string{"b.up": "other"})
	if runtime.GOOS != "windows" { // where there is a change time, it alone gives the edit away
		backdate("b.up")
	}
	expectChanges(t, dir, base, "M b.up")
}

func FuzzParseCached(f *testing.F) {
	f.Add("H 100644 " + strings.Repeat("a", 40) + " 0\t a\x00  ctime: 1:2\n  mtime: 3:4\n  size: 5\tflags: 0\n")
	f.Add("S 100644 x 0\ta\x00 ")
	f.Fuzz(func(t *testing.T, out string) {
		files, _ := parseCached(out)
		for _, file := range files {
			if file.Path == "" || !IsHash(file.Object) {
				t.Errorf("accepted %+v", file)
			}
		}
	})
}
