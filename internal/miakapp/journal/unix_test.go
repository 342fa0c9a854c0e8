//go:build unix

package journal_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/testkit"
)

func TestAFIFOInPlaceOfTheLockDoesNotBlock(t *testing.T) {
	dir := testkit.Files(t, map[string]string{fileName: read(t, "testdata/v1.json")})
	if err := syscall.Mkfifo(filepath.Join(dir, fileName+".lock"), 0o600); err != nil {
		t.Fatal(err)
	}
	// Some systems lock a FIFO and some refuse to.
	if j, err := journal.Open(dir, home); err == nil {
		defer j.Close()
		if j.Last() == nil {
			t.Error("the journal was not read")
		}
	}
}
