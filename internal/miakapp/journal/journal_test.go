package journal_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/testkit"
)

var home = ident.Home{ID: "my-home", Issuer: "https://control.example"}

// The name is part of the format: a later version must find the file.
const fileName = "journal/my-home-f4508c86575bd3e6.json"

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func open(t *testing.T, dir string) *journal.Journal {
	j, err := journal.Open(dir, home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	return j
}

func TestVersionOneIsReadAndWrittenBackUnchanged(t *testing.T) {
	stored := read(t, "testdata/v1.json")
	dir := testkit.Files(t, map[string]string{fileName: "\ufeff" + stored})
	j := open(t, dir)
	if len(j.Attempts) != 4 || j.Made(2).Previous.Release != "0.1.0" || j.Made(3).Command != "rollback" || j.Made(4) != nil || j.Unfinished().Generation != 4 {
		t.Fatalf("read %+v", j)
	}
	if err := j.Save(); err != nil {
		t.Fatal(err)
	}
	if got := read(t, filepath.Join(dir, fileName)); got != stored {
		t.Errorf("it became:\n%s", got)
	}
	elsewhere, err := journal.Read(dir, ident.Home{ID: home.ID, Issuer: "https://other.example"})
	if err != nil || elsewhere.Last() != nil {
		t.Errorf("the same ID at another issuer has %+v, %v", elsewhere, err)
	}
}

func TestADamagedJournalIsRefusedAndKept(t *testing.T) {
	stored := read(t, "testdata/v1.json")
	for _, edit := range [][2]string{
		{stored, ""},
		{stored, stored[:len(stored)/2]},
		{"journal/1", "journal/2"},
		{"my-home", "next-door"},
		{`"attempts": [`, `"attempts": [null,`},
		{`"unknown"`, `"unheard-of"`},
		{`"generation": 4`, `"generation": 3`},
		{`"upload_id": "`, `"upload_id": "../`},
		{`"sha256": "`, `"sha256": "../`},
	} {
		damaged := strings.Replace(stored, edit[0], edit[1], 1)
		dir := testkit.Files(t, map[string]string{fileName: damaged})
		if _, err := journal.Open(dir, home); !failure.Project.Is(err) || read(t, filepath.Join(dir, fileName)) != damaged {
			t.Errorf("%.40q: got %v", edit[1], err)
		}
	}
}

func TestOneWriterAtATime(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	if _, err := journal.Open(dir, home); !failure.Conflict.Is(err) {
		t.Errorf("a second writer got %v", err)
	}
	if _, err := journal.Read(dir, home); err != nil {
		t.Errorf("a reader got %v", err)
	}
	first.Close()
	open(t, dir)
}

func TestOnlyTheNewestAttemptsAreKept(t *testing.T) {
	dir := testkit.Files(t, map[string]string{fileName: read(t, "testdata/v1.json")})
	j := open(t, dir)
	for n := range int64(journal.MaxAttempts) {
		j.Begin(&journal.Attempt{Tuple: j.Last().Tuple, ExpectedGeneration: 100 + n, Generation: 101 + n})
	}
	if err := j.Record("activation"); err != nil {
		t.Fatal(err)
	}
	saved, err := journal.Read(dir, home)
	if err != nil || len(saved.Attempts) != journal.MaxAttempts || saved.Attempts[0].Generation != 101 || saved.Last().Steps[0].Name != "activation" {
		t.Errorf("kept %d attempts, %v", len(saved.Attempts), err)
	}
}
