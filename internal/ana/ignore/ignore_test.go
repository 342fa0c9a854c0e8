package ignore_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/ana/ignore"
	"github.com/bifold/bifold/internal/testkit"
)

var paths = []string{
	"a.log", "a.txt", "keep.log", "#note", "!bang", "x{a,b}", "xa", "sp ace", "été.txt", "out/a.txt", "out/keep.log", "out/deep/b.txt",
	"src/a.log", "src/a.txt", "src/out", "src/lib/out/a.txt", "src/lib/b1.txt",
}

// Git is the judge: each pair is the root's rules and those of src/.
func TestAgreesWithGit(t *testing.T) {
	dir := testkit.Files(t, nil)
	for _, path := range paths {
		testkit.WriteFiles(t, dir, map[string]string{path: ""})
	}
	testkit.Git(t, dir, "init", "-q")
	for _, rules := range [][2]string{
		{"*.log\n!keep.log", ""},
		{"\ufeff*.log\r\nout/\r\n", "!a.log\r\n"},
		{"/out\n!out/keep.log", ""},
		{"out/*\n!out/keep.log", ""},
		{"out/**\n!out/keep.log", ""},
		{"out", "!out"},
		{"**/out/a.txt", "/a.txt"},
		{"src/**/*.txt", "!lib/b[0-9].txt"},
		{"*\n!*/\n!*.txt", ""},
		{"#note\n\\!bang\nx{a,b}\nsp ace  \n", ""},
		{"\\#note\n[!a].txt\né*\n[\n/\n!\n", "lib/"},
		{"s**c/a.log\n?.txt", "**\n!a.*"},
	} {
		testkit.WriteFiles(t, dir, map[string]string{".gitignore": rules[0], "src/.gitignore": rules[1]})
		want := strings.Split(testkit.Git(t, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"), "\x00")
		matcher := ignore.New(func(name string) []byte {
			rules, _ := os.ReadFile(filepath.Join(dir, name))
			return rules
		})
		for _, path := range paths {
			if got := matcher.Ignored(path); got != slices.Contains(want, path) {
				t.Errorf("with rules %q, Ignored(%q) = %v", rules, path, got)
			}
		}
	}
}

func TestAttribute(t *testing.T) {
	files := map[string]string{
		".gitattributes":     "# *.md made\r\napi/** text made=true\r\napi/own.go -made\n*.pb made\nout/ made\n*.txt other\n",
		"api/.gitattributes": "*.pb made=false\n",
	}
	made := ignore.Attribute("made", func(name string) []byte { return []byte(files[name]) })
	for file, want := range map[string]bool{
		"api/v1/a.go": true, "x/a.pb": true, "api/own.go": false, "api/a.pb": false, "out/a.go": false, "a.txt": false, "a.md": false,
	} {
		if made(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func FuzzIgnored(f *testing.F) {
	f.Add("*.log\n!keep/\n/a/**/b\\ \n{", "a/keep/b.log")
	f.Fuzz(func(t *testing.T, rules, folder string) {
		if len(rules)+len(folder) > 200 {
			t.Skip()
		}
		matcher := ignore.New(func(string) []byte { return []byte(rules) })
		if matcher.Ignored(folder+"/") && !matcher.Ignored(folder+"/file") {
			t.Error("a file in an ignored folder is not ignored")
		}
	})
}
