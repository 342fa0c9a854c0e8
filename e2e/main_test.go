// Package e2e tests both programs as they are shipped.
package e2e

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bifold/bifold/internal/testkit"
)

var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "bifold-e2e"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binDir)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binDir, "../cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	// It would send every server to some other project.
	os.Unsetenv("CLAUDE_PROJECT_DIR")
	m.Run()
}

func program(t testing.TB, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), filepath.Join(binDir, name), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), testkit.GitEnv()...)
	return cmd
}

func ana(t testing.TB, dir string, args ...string) {
	t.Helper()
	if output, err := program(t, dir, "ana", args...).CombinedOutput(); err != nil {
		t.Fatalf("ana %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

const harbourSlug = "deep-ships"

// harbour makes a repository with history, a scan and one proof.
func harbour(t testing.TB) string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join(testkit.ModuleDir(), "e2e", "testdata", "harbour.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	dir := testkit.Files(t, nil)
	testkit.Commit(t, dir, "Open the harbour", files)
	for i := range 4 {
		note := fmt.Sprintf("\n// Survey %d.\n", i)
		testkit.Commit(t, dir, "Survey the tide", map[string]string{
			"tide/tide.go": files["tide/tide.go"] + note, "tide/tide_test.go": files["tide/tide_test.go"] + note,
		})
	}
	ana(t, dir, "proof", "record", harbourSlug, "--contract", "contract.yaml")
	ana(t, dir, "scan", "--save")
	return dir
}

// A question is a tool call, and something that its answer about harbour must say.
type question struct {
	tool      string
	arguments map[string]any
	want      string
}

var questions = []question{
	{"get_scan_context", map[string]any{"files": []string{"web/board.ts"}}, `"status":"detected"`},
	{"query_findings", map[string]any{"files": []string{"tide/tide.go"}}, "Neap tides are not considered"},
	{"get_proof", map[string]any{"slug": harbourSlug}, `"status":"verified"`},
	{"should_i_touch", map[string]any{"files": []string{"tide/tide.go"}}, `"berth/berth.go"`},
	{"should_i_touch", map[string]any{"files": []string{"web/format.ts"}, "task": "show feet"}, `"web/board.ts"`},
}
