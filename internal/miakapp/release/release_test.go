package release_test

import (
	"slices"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/release"
)

func TestNamesSortByUTF16CodeUnit(t *testing.T) {
	// In UTF-8 and by code point, the emoji would come last.
	given := []string{"\uff21", "🏠", "a", "B"}
	sorted := release.Requires{Call: given}.Sorted()
	if want := []string{"B", "a", "🏠", "\uff21"}; !slices.Equal(sorted.Call, want) || sorted.StateRead == nil || given[0] != "\uff21" {
		t.Errorf("got %q from %q", sorted, given)
	}
}

func TestANameThatChangesListIsAChange(t *testing.T) {
	change := release.Compare(release.Requires{StateRead: []string{"door", "kept"}}, release.Requires{StateRead: []string{"kept"}, Call: []string{"door"}})
	if !slices.Equal(change.Added.Describe(), []string{`call "door"`}) || !slices.Equal(change.Removed.Describe(), []string{`state_read "door"`}) {
		t.Errorf("got %q", change)
	}
}
