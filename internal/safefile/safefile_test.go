package safefile_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/safefile"
	"github.com/bifold/bifold/internal/testkit"
)

func TestReadKeepsToItsLimit(t *testing.T) {
	dir := testkit.Files(t, map[string]string{"four": "1234", "sparse": ""})
	if data, err := safefile.Read(filepath.Join(dir, "four"), 4); string(data) != "1234" || err != nil {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	if _, err := safefile.ReadAll(strings.NewReader("12345"), 4); !errors.Is(err, safefile.ErrTooLarge) {
		t.Errorf("a stream past the limit: %v", err)
	}
	sparse := filepath.Join(dir, "sparse")
	if err := os.Truncate(sparse, 1<<36); err != nil {
		t.Skip(err)
	}
	if _, err := safefile.Read(sparse, 2<<20); !errors.Is(err, safefile.ErrTooLarge) || !strings.Contains(err.Error(), "sparse: too large: the limit is 2 MiB") {
		t.Errorf("a sparse file: %v", err)
	}
}

func TestReadDoesNotWaitOnAFIFO(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := exec.Command("mkfifo", fifo).Run(); err != nil {
		t.Skip("mkfifo:", err)
	}
	if _, err := safefile.Read(fifo, 1); !errors.Is(err, safefile.ErrNotRegular) {
		t.Error(err)
	}
	root, err := os.OpenRoot(filepath.Dir(fifo))
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if inside, beside := safefile.List(root.FS(), "fifo"), safefile.List(root.FS(), "."); len(inside) != 0 || len(beside) != 1 {
		t.Errorf("listed %v and %v", inside, beside)
	}
}

func TestTextIsUTF8WithoutAMark(t *testing.T) {
	for _, saved := range []string{"é", "\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if text := safefile.Text([]byte(saved)); string(text) != "é" {
			t.Errorf("%q gave %q", saved, text)
		}
	}
}

func TestPositionCountsCharacters(t *testing.T) {
	if line, column := safefile.Position([]byte("a\r\néx"), 5); line != 2 || column != 2 {
		t.Errorf("got %d:%d", line, column)
	}
}
