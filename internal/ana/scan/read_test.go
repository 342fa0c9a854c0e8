package scan

import (
	"bytes"
	"testing"
)

func TestAFileOfTooManyDeclarationsIsNotKept(t *testing.T) {
	for modules, refused := range map[int]bool{100: false, maxFacts: true} {
		f := listed("lib.rs", "")
		if parse(&f, bytes.Repeat([]byte("mod a;"), modules)); f.facts.Broken != refused || (len(f.facts.Decls) == 0) != refused {
			t.Errorf("%d modules gave %d declarations", modules, len(f.facts.Decls))
		}
	}
}
