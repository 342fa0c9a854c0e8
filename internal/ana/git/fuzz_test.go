package git

import (
	"bufio"
	"strings"
	"testing"
)

var sampleHash = strings.Repeat("1a", 20)

func FuzzParseLog(f *testing.F) {
	header := sampleHash + " 1700000000 " + sampleHash + "\nSubject\n\x00"
	f.Add(header + "\n:000000 100644 " + sampleHash + " " + sampleHash + " A\x00a.txt\x00" + header)
	f.Add(header + "\n:160000 000000 a b D\x00sub\x00")
	f.Add(header + "\n:\x00")
	f.Add(sampleHash + "  \nMerge pull request #1 from account/topic\x00")
	f.Fuzz(func(t *testing.T, output string) {
		_ = parseLog(bufio.NewReader(strings.NewReader(output)), func(c Commit) error {
			if !IsHash(c.Hash) || strings.Contains(c.Subject, "\n") {
				t.Errorf("bad commit %+v", c)
			}
			for _, edit := range c.Edits {
				if edit.Path == "" || !strings.Contains(output, edit.Path+"\x00") {
					t.Errorf("bad edit %+v", edit)
				}
			}
			return nil
		})
	})
}

func FuzzParseEntries(f *testing.F) {
	f.Add("100644 blob " + sampleHash + "\tb\x00120000 blob " + sampleHash + "\ta\tb\x00")
	f.Add("100644 blob\x00")
	f.Fuzz(func(t *testing.T, output string) {
		entries, _ := parseEntries([]byte(output), 2)
		for i, entry := range entries {
			if !IsHash(entry.Object) || i > 0 && entries[i-1].Path >= entry.Path {
				t.Errorf("bad entry %+v", entry)
			}
		}
	})
}

func FuzzReadBlob(f *testing.F) {
	f.Add(sampleHash + " blob 3\nabc\n")
	f.Add(sampleHash + " missing\n")
	f.Add(sampleHash + " blob 9223372036854775807\n")
	f.Add("\n")
	f.Fuzz(func(t *testing.T, output string) {
		const limit = 100
		if content, _ := readBlob(bufio.NewReader(strings.NewReader(output)), limit); len(content) > limit || !strings.Contains(output, string(content)) {
			t.Errorf("bad content %q", content)
		}
	})
}

func TestSubjectHoldsNoAccountName(t *testing.T) {
	for message, want := range map[string]string{
		"Fix tides\r\n\r\nBody":                               "Fix tides",
		"Merge pull request #7 from account/fix\n\nFix tides": "Fix tides",
		"Merge pull request #7 from account/fix\n":            "",
		"Merge branch 'main' of host.invalid:account/repo":    "",
	} {
		if got := subject(message); got != want {
			t.Errorf("subject(%q) = %q, want %q", message, got, want)
		}
	}
}
