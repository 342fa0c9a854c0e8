package terminal

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestNoValueCanActOnTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		var out strings.Builder
		NewPrinter(&out).Linef("%s %v %v %s", text, errors.New(text), []string{text}, Strong(text))
		if line := strings.TrimSuffix(out.String(), "\n"); strings.ContainsFunc(line, unicode.IsControl) || strings.ContainsRune(line, '\u202e') {
			t.Fatalf("printed %q", line)
		}
	})
}

func TestStyledTextIsPaddedBeforeItIsColoured(t *testing.T) {
	var out strings.Builder
	(&Printer{out: &out, colour: true}).Linef("%-*s|%s", 4, Strong("é"), "\x1b[2J")
	if want := "\x1b[1mé   \x1b[m|\\x1b[2J\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestWords(t *testing.T) {
	got := []string{Plural(1, "file"), Plural(0, "file"), Plural(2, "entry", "entries"), Shorten("é  b\nc", 5), Shorten("éééééé", 5)}
	if want := "1 file|0 files|2 entries|é b c|éééé…"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestCleanJSONKeepsTheValue(t *testing.T) {
	if got, want := CleanJSON([]byte("[\n\"é\x7f\\\\\u009b\u202e\"]")), "[\n"+`"é\u007f\\\u009b\u202e"]`; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFailedWriteIsRemembered(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	p := NewPrinter(writer)
	if p.Blank(); !errors.Is(p.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", p.Err())
	}
}
