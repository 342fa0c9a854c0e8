package record

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/testkit"
)

const tideContract = `feature: Tides <& "marées">
assertions:
  - id: A001
    says: High water is known
    run: grep -q high tide.ini
findings:
  - file: tide.ini
    line: 2
    severity: debt
    summary: Low water is a guess
    check: grep -q measured tide.ini
`

var quickly = Options{Timeout: time.Minute}

// newProject has a contract that holds, and this chain unless it is "".
func newProject(t testing.TB, chain string) *project.Root {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is absent")
	}
	files := map[string]string{"tide.ini": "high = 4\nlow = 1\n", "contract.yaml": tideContract}
	if chain != "" {
		files[project.ChainFile] = chain
	}
	return &project.Root{Dir: testkit.Files(t, files)}
}

func tideRequest(root *project.Root, slug string) Request {
	return Request{Slug: slug, Contract: root.Path("contract.yaml"), Options: quickly}
}

func recordTides(t testing.TB, root *project.Root) {
	t.Helper()
	if _, err := Record(t.Context(), root, tideRequest(root, "tides")); err != nil {
		t.Fatal(err)
	}
}

func mustClose(t testing.TB, root *project.Root, id, reason string) {
	t.Helper()
	if _, err := Close(t.Context(), root, Closing{IDs: []string{id}, Reason: reason, By: ByHuman}); err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func chainText(t testing.TB, root *project.Root) string {
	t.Helper()
	return readFile(t, root.Path(project.ChainFile))
}

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t fataler, text string) *proof.Chain {
	t.Helper()
	chain, err := proof.Parse("chain", []byte(text))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return chain
}

func parseSound(t fataler, text string) *proof.Chain {
	t.Helper()
	chain := parse(t, text)
	if problems := chain.Problems(); len(problems) > 0 {
		t.Fatalf("broken seals: %v", problems)
	}
	return chain
}
