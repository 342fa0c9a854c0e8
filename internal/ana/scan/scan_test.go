package scan_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/index/indextest"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scan"
	"github.com/bifold/bifold/internal/testkit"
)

var harbour = map[string]string{"tide.py": "HIGH = 4\n", "moon.py": "FULL = 1\n", "harbour.py": "import tide\n", "notes.md": "Tides\n"}

func folder(t *testing.T, files map[string]string) *project.Root {
	t.Helper()
	return &project.Root{Dir: testkit.Files(t, files)}
}

func repository(t *testing.T, files map[string]string) *project.Root {
	t.Helper()
	root := folder(t, nil)
	testkit.Commit(t, root.Dir, "start", files)
	return root
}

func run(t *testing.T, root *project.Root, opts scan.Options) *scan.Result {
	t.Helper()
	result, err := scan.Run(t.Context(), root, opts)
	must(t, err)
	return result
}

func save(t *testing.T, root *project.Root) *scan.Result {
	t.Helper()
	result, err := scan.Save(t.Context(), root, scan.Options{})
	must(t, err)
	return result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// settle lets the file clock move on, so that stamps are trusted.
func settle() { time.Sleep(50 * time.Millisecond) }

func paths(x *index.Index) (all []string) {
	for id := range index.FileID(x.Len()) {
		all = append(all, x.Path(id))
	}
	return all
}

func expectImports(t *testing.T, x *index.Index, file string, want ...string) {
	t.Helper()
	id, ok := x.Lookup(file)
	if !ok {
		t.Fatalf("%s is not among %q", file, paths(x))
	}
	if got := x.Paths(x.Imports(id)); !slices.Equal(got, want) {
		t.Errorf("%s imports %q, want %q", file, got, want)
	}
}

func TestWhatIsSkipped(t *testing.T) {
	skipped := map[string]index.Reason{
		"out/a.js": index.SkipIgnored, "web/a.log": index.SkipIgnored,
		"vendor/x/x.go": index.SkipVendored, "web/node_modules/x/x.js": index.SkipVendored,
		"web/x.min.js": index.SkipMinified, "web/bundle.js": index.SkipMinified,
		"logo.png": index.SkipBinary, "data": index.SkipBinary, "film.ts": index.SkipBinary, "huge.json": index.SkipOversized,
	}
	files := map[string]string{
		".gitignore": "/out/\n*.log\n", "go.mod": "module m\n", "shop/vendor/models.py": "", "nul.js": "const a = '\x00'\n",
		"web/bundle.js": strings.Repeat("a();", 2000), "data": "a\x00b", "film.ts": "G\x00\xff", "huge.json": strings.Repeat(" ", index.MaxFileSize+1),
	}
	for name := range skipped {
		files[name] += ""
	}
	for name, root := range map[string]*project.Root{"git": repository(t, files), "no git": folder(t, files)} {
		settle()
		// The second scan takes its reasons from the first.
		for _, x := range []*index.Index{save(t, root).Index, save(t, root).Index} {
			if got := paths(x); !slices.Equal(got, []string{".gitignore", "go.mod", "nul.js", "shop/vendor/models.py"}) {
				t.Errorf("%s: scanned %q", name, got)
			}
			for file, want := range skipped {
				if got, _ := x.Skipped(file); got.Reason != want {
					t.Errorf("%s: %s is skipped as %q, want %q", name, file, got.Reason, want)
				}
			}
			want := map[index.Reason]int{index.SkipIgnored: 2, index.SkipVendored: 2, index.SkipMinified: 2, index.SkipBinary: 3, index.SkipOversized: 1}
			if got := x.SkipCounts(); !maps.Equal(got, want) {
				t.Errorf("%s: counted %v", name, got)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	root := folder(t, map[string]string{
		"é a.py": "", "tide.py": "",
		"bom.py": "\ufeffimport tide\r\n", "wide.py": "\xff\xfe" + strings.Join(strings.Split("import tide\n", ""), "\x00") + "\x00",
		"latin1.py": "# \xe9t\xe9\nimport tide\n", "broken.go": "package (\n",
	})
	x := run(t, root, scan.Options{}).Index
	for _, file := range []string{"bom.py", "wide.py", "latin1.py"} {
		expectImports(t, x, file, "tide.py")
	}
	expectImports(t, x, "é a.py")
	if id, _ := x.Lookup("broken.go"); !x.Is(id, index.Broken) {
		t.Error("a file that does not parse is not flagged")
	}
	if root.HasAna() {
		t.Error("a scan in memory wrote .ana/")
	}
}

func TestOtherCheckoutsAreLeftOut(t *testing.T) {
	root := repository(t, harbour)
	library := repository(t, map[string]string{"lib.py": ""})
	testkit.Git(t, root.Dir, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "lib")
	testkit.Commit(t, root.Dir, "library", map[string]string{"lib.txt": ""})
	testkit.Commit(t, root.Path("clone"), "inner", map[string]string{"inner.py": ""})
	for _, opts := range []scan.Options{{}, {Revision: "HEAD"}} {
		x := run(t, root, opts).Index
		if skip, _ := x.Skipped("lib/lib.py"); skip.Reason != index.SkipRepository || slices.Contains(paths(x), "clone/inner.py") {
			t.Errorf("%+v: scanned %q, and skipped %+v", opts, paths(x), skip)
		}
	}
	inside := run(t, &project.Root{Dir: root.Path("lib")}, scan.Options{}).Index
	if !slices.Equal(paths(inside), []string{"lib.py"}) || inside.Head != testkit.Git(t, library.Dir, "rev-parse", "HEAD") {
		t.Errorf("inside the submodule: %q at %s", paths(inside), inside.Head)
	}
}

func TestScanWhereGitCannotHelp(t *testing.T) {
	unborn := folder(t, harbour)
	testkit.Git(t, unborn.Dir, "init", "-q")
	if result := save(t, unborn); len(result.Warnings) > 0 || result.Index.Len() != len(harbour) {
		t.Errorf("with no commits: %q, %q", paths(result.Index), result.Warnings)
	}

	root := repository(t, map[string]string{".gitignore": "scratch/\n", "scratch/a.py": "import b\n", "scratch/b.py": ""})
	expectImports(t, run(t, &project.Root{Dir: root.Path("scratch")}, scan.Options{}).Index, "a.py", "b.py")

	t.Setenv("PATH", "")
	result := run(t, root, scan.Options{})
	if !slices.Equal(paths(result.Index), []string{".gitignore"}) || len(result.Warnings) != 2 {
		t.Errorf("with no git program: %q, %q", paths(result.Index), result.Warnings)
	}
}

func TestScanOfACommitAndOfWhatIsStaged(t *testing.T) {
	root := repository(t, harbour)
	testkit.Commit(t, root.Dir, "both", map[string]string{"harbour.py": "import tide, moon\n"})
	testkit.WriteFiles(t, root.Dir, map[string]string{"harbour.py": "import moon\n"})
	testkit.Git(t, root.Dir, "add", "-A")
	testkit.WriteFiles(t, root.Dir, map[string]string{"harbour.py": ""})

	past := run(t, root, scan.Options{Revision: "HEAD~"})
	expectImports(t, past.Index, "harbour.py", "tide.py")
	staged := run(t, root, scan.Options{Staged: true, Base: past})
	expectImports(t, staged.Index, "harbour.py", "moon.py")
	if past.Index.NumCommits() != 0 || staged.Index.NumCommits() != 1 || staged.Parsed != 1 {
		t.Errorf("commits: %d and %d; parsed: %d", past.Index.NumCommits(), staged.Index.NumCommits(), staged.Parsed)
	}
	expectImports(t, run(t, root, scan.Options{Base: staged}).Index, "harbour.py")
	if _, err := scan.Run(t.Context(), root, scan.Options{Revision: "--all"}); err == nil {
		t.Error("an option was taken for a revision")
	}
}

func TestARescanParsesOnlyWhatChanged(t *testing.T) {
	root := repository(t, harbour)
	settle()
	save(t, root)
	testkit.WriteFiles(t, root.Dir, map[string]string{"tide.py": harbour["tide.py"]})
	if parsed := save(t, root).Parsed; parsed != 0 {
		t.Errorf("parsed %d files, though none has new content", parsed)
	}
	testkit.WriteFiles(t, root.Dir, map[string]string{"harbour.py": "import moon\n"})
	result := save(t, root)
	expectImports(t, result.Index, "harbour.py", "moon.py")
	if result.Parsed != 1 {
		t.Errorf("parsed %d files, want 1", result.Parsed)
	}
}

func TestARescanEqualsAColdScan(t *testing.T) {
	names := rapid.SampledFrom([]string{"a.py", "b.py", "c/__init__.py", "c/a.py", "d.js", "e.js", "notes.md", ".gitignore"})
	lines := rapid.SampledFrom([]string{"import a\n", "import b\n", "from c import a\n", "require('./d')\n", "maxAge tide\n", "b.py\n", "\x00\xff"})
	top := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		must(t, err)
		root := &project.Root{Dir: dir}
		last := run(t, root, scan.Options{})
		for range 3 {
			for _, name := range rapid.SliceOfN(names, 1, 4).Draw(r, "files") {
				content := strings.Join(rapid.SliceOfN(lines, 0, 2).Draw(r, name), "")
				if testkit.WriteFiles(t, dir, map[string]string{name: content}); content == "" {
					must(t, os.Remove(filepath.Join(dir, name)))
				}
			}
			last = run(t, root, scan.Options{Base: last})
		}
		if got, want := indextest.Describe(last.Index), indextest.Describe(run(t, root, scan.Options{}).Index); got != want {
			r.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
