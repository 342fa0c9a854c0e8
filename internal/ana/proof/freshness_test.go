package proof

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

const (
	tideFile = "sea/tide.py"
	tideCode = "import math\n\ndef high():\n    return 4\n\ndef low():\n    depth = math.floor(1.5)\n    return depth\n"
	tideLine = 7
)

// harbour is a repository with one finding on tideFile, recorded on 10 January.
type harbour struct {
	*testing.T
	root *project.Root
}

func newHarbour(t *testing.T, hashed bool) harbour {
	finding := map[string]any{"id": "tides-C1", "file": tideFile, "line": tideLine}
	entry := map[string]any{
		"slug": "tides", "result": Pass, "completed_at": "2026-01-10T00:00:00.000Z", "modules_touched": []string{tideFile}, "findings": []any{finding},
	}
	if hashed {
		entry["file_hashes"] = map[string]string{tideFile: Digest([]byte(tideCode))}
		finding["original_file"], finding["line_context"] = tideFile, LineContext([]byte(tideCode), tideLine)
	}
	chain, err := json.Marshal(map[string]any{"entries": []any{entry}})
	if err != nil {
		t.Fatal(err)
	}
	return harbour{t, &project.Root{Dir: testkit.Files(t, map[string]string{project.ChainFile: string(chain), tideFile: tideCode})}}
}

func (h harbour) commit(day int) {
	h.Setenv("GIT_COMMITTER_DATE", fmt.Sprintf("2026-01-%02dT00:00:00Z", day))
	testkit.Commit(h, h.root.Dir, "edit", nil)
}

func (h harbour) write(file, text string) {
	testkit.WriteFiles(h, h.root.Dir, map[string]string{file: text})
}

func (h harbour) git(args ...string) { testkit.Git(h, h.root.Dir, args...) }

// expect checks the finding, as "FILE:LINE STATE COMMITS", both in the list of all and when asked about its file.
func (h harbour) expect(want string) {
	h.Helper()
	chain, err := Load(h.root)
	if err != nil {
		h.Fatal(err)
	}
	file, _, _ := strings.Cut(want, ":")
	for _, remarks := range [][]Remark{chain.Remarks(h.Context(), Filter{}), chain.About(h.Context(), file)} {
		if len(remarks) != 1 {
			h.Fatalf("got %d findings, want %s", len(remarks), want)
		}
		freshness := remarks[0].Provenance.Freshness()
		if got := fmt.Sprintf("%s:%d %s %d", remarks[0].File, remarks[0].Line, freshness.State, freshness.CommitsSince); got != want {
			h.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestAFindingFollowsItsCode(t *testing.T) {
	for _, hashed := range []bool{false, true} {
		t.Run(fmt.Sprint("hashed=", hashed), func(t *testing.T) {
			h := newHarbour(t, hashed)
			h.commit(9)
			h.expect("sea/tide.py:7 current 0")
			h.write(tideFile, strings.ReplaceAll(tideCode, "\n", "\r\n"))
			h.expect("sea/tide.py:7 current 0")

			h.write(tideFile, tideCode)
			h.git("mv", tideFile, "sea/ebb.py")
			h.expect("sea/ebb.py:7 current 0")
			h.commit(11)
			h.expect("sea/ebb.py:7 current 0")

			h.write("sea/ebb.py", "# Tides.\n"+tideCode)
			h.expect("sea/ebb.py:8 changed 0")
			h.commit(12)
			h.git("mv", "sea/ebb.py", "flöd tide.py")
			h.write("flöd tide.py", "# Tides.\n# All of them.\n"+tideCode)
			h.commit(13)
			h.expect("flöd tide.py:9 changed 2")

			h.write("flöd tide.py", "def high():\n    return 5\n")
			h.expect("flöd tide.py:0 changed 2")
			h.git("rm", "-qf", "flöd tide.py")
			h.commit(14)
			h.expect("flöd tide.py:0 deleted 3")
		})
	}
}

func TestTheProofsOwnCommitIsNotAChange(t *testing.T) {
	h := newHarbour(t, true)
	h.write(tideFile, "# An earlier commit of a rebased branch.\n")
	h.commit(11)
	h.write(tideFile, tideCode)
	h.commit(12)
	h.expect("sea/tide.py:7 current 0")
	h.write(tideFile, tideCode+"# More.\n")
	h.commit(13)
	h.expect("sea/tide.py:7 changed 1")
}

func TestARebaseOntoAnEarlierRename(t *testing.T) {
	h := newHarbour(t, true)
	h.commit(1)
	h.git("mv", tideFile, "ebb.py")
	h.commit(8)
	h.expect("ebb.py:7 current 0")
}

func TestWithoutHistoryOnlyAHashCanTell(t *testing.T) {
	hashed, plain := newHarbour(t, true), newHarbour(t, false)
	hashed.expect("sea/tide.py:7 current 0")
	plain.expect("sea/tide.py:7 unknown 0")
	for _, h := range []harbour{hashed, plain} {
		if err := os.Remove(h.root.Path(tideFile)); err != nil {
			t.Fatal(err)
		}
	}
	hashed.expect("sea/tide.py:0 deleted 0")
	plain.expect("sea/tide.py:7 unknown 0")
}

func TestAShallowCloneCannotVouchForWhatItLacks(t *testing.T) {
	full := newHarbour(t, false)
	full.commit(9)
	full.write(tideFile, tideCode+"# More.\n")
	full.commit(11)
	shallow := harbour{t, &project.Root{Dir: testkit.Files(t, nil)}}
	shallow.git("clone", "-q", "--depth=1", "--no-local", full.root.Dir, ".")
	shallow.expect("sea/tide.py:7 unknown 0")
}

func TestAWarmQuestionRunsNoGit(t *testing.T) {
	h := newHarbour(t, false)
	h.commit(9)
	h.write(tideFile, "# Tides.\n"+tideCode)
	h.commit(11)
	h.expect("sea/tide.py:8 changed 1")
	t.Setenv("PATH", "")
	h.expect("sea/tide.py:8 changed 1")
}

func TestACancelledQuestionLeavesNoWrongAnswer(t *testing.T) {
	h := newHarbour(t, false)
	h.commit(9)
	chain, err := Load(h.root)
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	chain.Remarks(cancelled, Filter{})
	h.expect("sea/tide.py:7 current 0")
}

func TestAboutLeavesOutNamesakes(t *testing.T) {
	root := &project.Root{Dir: testkit.Files(t, map[string]string{"a/index.ts": "", "b/index.ts": "", project.ChainFile: `{"entries": [
		{"modules_touched": ["a/index.ts"], "findings": [{"id": "bare", "file": "index.ts"}, {"id": "out", "file": "../a/index.ts"}]},
		{"modules_touched": ["a/index.ts", "b/index.ts"], "findings": [{"id": "either", "file": "index.ts"},
			{"id": "risk", "file": "./a/index.ts", "severity": "risk"}, {"id": "done", "file": "a/index.ts", "status": "closed"}],
		 "build_concerns": [{"file": "a/index.ts"}]}]}`})}
	chain, err := Load(root)
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, remark := range chain.About(t.Context(), "a/index.ts", "b/index.ts", "a/index.ts") {
		ids = append(ids, remark.ID)
	}
	if got := strings.Join(ids, " "); got != "risk bare" {
		t.Errorf("got %q", got)
	}
}

func TestFindContext(t *testing.T) {
	if got := findContext(strings.Fields("new 1 2 3"), LineContext([]byte("1\n2\n3\n"), 2), 2); got != 3 {
		t.Errorf("among short lines: got line %d, want 3", got)
	}
	const before = "func a() {\n\treturn nil\n}\n\nfunc b() {\n\treturn nil\n}\n"
	for after, want := range map[string]int{
		"// New.\n" + before: 7,
		"func b() {\n\t\treturn nil\n}\n\nfunc a() {\n\treturn nil\n}\n":               2,
		"func a() {\n\treturn nil\n}\n\nfunc b() {\n\treturn errors.New(\"no\")\n}\n":  6,
		"func a() {\n\treturn nil\n}\n":                                                0,
		"package other\n\nvar x = 1\n":                                                 0,
		"func a() {\n\treturn nil\n}\n\nfunc c() {\n\treturn nil\n}\n\n" + before[26:]: 10,
	} {
		if got := findContext(comparableLines([]byte(after)), LineContext([]byte(before), 6), 6); got != want {
			t.Errorf("got line %d, want %d, in:\n%s", got, want, after)
		}
	}
}
