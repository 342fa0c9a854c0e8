package suggest_test

import (
	"slices"
	"testing"

	"github.com/bifold/bifold/internal/suggest"
)

func TestNamesThatContainTheWordComeFirst(t *testing.T) {
	got := suggest.Nearest("Scan", []string{"plan", "zzzzzz", "fix-scan-cache", "scam", "scam"}, 3)
	if want := []string{"fix-scan-cache", "scam", "plan"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
