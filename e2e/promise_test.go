package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/testkit"
)

var record = flag.Bool("record", false, "add what is new to the lists in testdata/released")

// checkReleased holds a program to all that it ever offered. The list under
// testdata/released only grows: -record adds to it and removes nothing.
func checkReleased(t *testing.T, list string, offered []string) {
	t.Helper()
	path := filepath.Join(testkit.ModuleDir(), "e2e", "testdata", "released", list+".txt")
	stored, err := os.ReadFile(path)
	if err != nil && !*record {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(released, offered) {
		t.Errorf("released, and now removed or changed: %s", line)
	}
	added := without(offered, released)
	if !*record {
		for _, line := range added {
			t.Errorf("new, and permanent once released; `make record` accepts it: %s", line)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(released, added))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func without(lines, others []string) []string {
	rest := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	return slices.Compact(slices.Sorted(slices.Values(rest)))
}
