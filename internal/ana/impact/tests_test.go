package impact_test

import (
	"slices"
	"testing"

	"github.com/bifold/bifold/internal/ana/impact"
)

func TestAffectedTestsTakeGoPackagesWhole(t *testing.T) {
	ranker := repository{
		texts: map[string]string{
			"db/open.go": "", "db/methods.go": "", "db/open_test.go": "", "db/more_test.go": "",
			"api/api.go": "", "api/other.go": "", "api/api_test.go": "", "cmd/main.go": "", "cmd/main_test.go": "",
			"seed/seed.go": "", "seed/a_test.go": "", "seed/b_test.go": "", "far/far.go": "", "far/far_test.go": "",
		},
		packages: map[string][]string{"api/api.go": {"db"}, "cmd/main.go": {"api"}, "seed/a_test.go": {"db"}, "far/far.go": {"seed"}},
	}.ranker()
	// Only a test of seed imports db, so what imports seed is not reached.
	reached := []string{"api/api_test.go", "cmd/main_test.go", "db/more_test.go", "db/open_test.go", "seed/a_test.go", "seed/b_test.go"}
	for file, want := range map[string][]string{
		"db/methods.go":   reached,
		"db/new.go":       reached,
		"db/open_test.go": {"db/more_test.go", "db/open_test.go"},
		"db/notes.md":     nil,
	} {
		if got := ranker.AffectedTests([]string{file}); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}

func TestTestsLeaveOutThoseThatCannotExerciseTheChange(t *testing.T) {
	got := repository{
		texts: map[string]string{
			"src/circle.ts": "unitCircle", "src/index.ts": "", "src/clock.ts": "",
			"test/area.test.ts": "", "test/time.test.ts": "unitCircle", "test/outside.test.ts": "unitCircle",
		},
		imports: []string{"src/index.ts src/circle.ts", "test/area.test.ts src/index.ts", "test/time.test.ts src/clock.ts"},
	}.ranker().Predict(change("", "src/circle.ts")).Tests()
	if slices.Sort(got); !slices.Equal(got, []string{"test/area.test.ts", "test/outside.test.ts"}) {
		t.Errorf("got %v", got)
	}
}

func TestUsersOfFollowsBarrels(t *testing.T) {
	ranker := repository{
		texts: map[string]string{
			"a_circle.ts": "area rim scale", "b_index.ts": "", "c_named.ts": "area", "d_star.ts": "area", "e_other.ts": "rim area scale",
		},
		imports: []string{"b_index.ts a_circle.ts *", "c_named.ts b_index.ts area", "d_star.ts b_index.ts *", "e_other.ts a_circle.ts rim"},
	}.ranker()
	for name, want := range map[string][]impact.User{
		"area":  {{File: 2, Line: 7}, {File: 3}},
		"scale": {{File: 4}}, // A method: no import names it.
		"gone":  nil,
	} {
		if got := ranker.UsersOf(0, name); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
