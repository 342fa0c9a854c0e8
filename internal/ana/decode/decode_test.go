package decode

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestTooManyKeysAreRefusedBeforeDecoding(t *testing.T) {
	for line, read := range map[string]func([]byte, any) error{"k%d: 1\n": YAML, "k%d = 1\n": TOML, "[k%d]\n": TOML} {
		var doc map[string]any
		if err := read(fmt.Appendf(nil, line, 0), &doc); err != nil || doc["k0"] == nil {
			t.Errorf("%q: got %v, %v", line, doc, err)
		}
		var text []byte
		for i := range MaxKeys + 1 {
			text = fmt.Appendf(text, line, i)
		}
		if err := read(text, &doc); !errors.Is(err, errTooManyKeys) {
			t.Errorf("many of %q: %v", line, err)
		}
	}
}

func TestARepeatedKeyIsOneError(t *testing.T) {
	var doc map[string]any
	if err := YAML([]byte("top:\n"+strings.Repeat("  a: 1\n", 100)), &doc); err == nil || err.Error() != `line 3 repeats the key "a"` {
		t.Errorf("got %.200v", err)
	}
	if err := YAML([]byte("# Nothing yet.\n"), &doc); err != nil {
		t.Errorf("an empty document: %v", err)
	}
}
