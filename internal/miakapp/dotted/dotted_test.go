package dotted_test

import (
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/dotted"
)

func TestGrammar(t *testing.T) {
	for _, c := range []struct {
		text              string
		name, requirement bool
	}{
		{"climate", true, true},
		{"climate.salle à manger/nord", true, true},
		{" padded ", true, true},
		{strings.Repeat("é", 128), true, true},
		{strings.Repeat("é", 128) + "x", false, false},
		{"climate.*", false, true},
		{strings.Repeat("x", 254) + ".*", false, true},
		{strings.Repeat("x", 255) + ".*", false, false},
		{"", false, false},
		{"*", false, false},
		{".*", false, false},
		{"a.*.*", false, false},
		{"a*", false, false},
		{"a..b", false, false},
		{".a", false, false},
		{"a.", false, false},
		{"a\tb", false, false},
		{"a\u0085b", false, false},
		{"a\xffb", false, false},
	} {
		if err := dotted.CheckName(c.text); (err == nil) != c.name {
			t.Errorf("CheckName(%q) = %v, want valid: %t", c.text, err, c.name)
		}
		if err := dotted.CheckRequirement(c.text); (err == nil) != c.requirement {
			t.Errorf("CheckRequirement(%q) = %v, want valid: %t", c.text, err, c.requirement)
		}
	}
}
