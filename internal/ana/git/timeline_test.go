package git

import (
	"bufio"
	"strings"
	"testing"
)

func FuzzParseSteps(f *testing.F) {
	hash := strings.Repeat("a", 40)
	f.Add(hash + " 1\x00\n:100644 100644 " + hash + " " + hash + " R100\x00old\x00new\x00")
	f.Add(":000000 100644 0 " + hash + " A\x00" + hash + "\x00")
	f.Add(hash + " \x00:1 2 3 4 R\x00cut")
	f.Fuzz(func(t *testing.T, out string) {
		commits, _ := parseSteps(bufio.NewReader(strings.NewReader(out)))
		for _, commit := range commits {
			for _, step := range commit.Steps {
				if !strings.Contains(out, "\x00"+step.Path) {
					t.Errorf("%q is not a path of %q", step.Path, out)
				}
			}
		}
	})
}
