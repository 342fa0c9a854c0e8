package proof

import (
	"reflect"
	"testing"
)

func TestMatchPath(t *testing.T) {
	for _, c := range []struct {
		stored, query string
		want          Match
	}{
		{"a/b.ts", "a/b.ts", MatchExact},
		{"a/b.ts", "./a/b.ts", MatchSuffix},
		{"x/a/b.ts", "a/b.ts", MatchSuffix},
		{"a/b.ts", "b.ts", MatchBasename},
		{"b.ts", "x/b.ts", MatchBasename},
		{"a/b.ts", "./b.ts", NoMatch},
		{"xa/b.ts", "a/b.ts", NoMatch},
		{"a/b.ts", "a", NoMatch},
		{"a/b.ts", "a/B.ts", NoMatch},
		{"a/b/", "b", NoMatch},
	} {
		if got := MatchPath(c.stored, c.query); got != c.want {
			t.Errorf("MatchPath(%q, %q) = %q, want %q", c.stored, c.query, got, c.want)
		}
	}
}

func TestTestTwins(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a/tests/b.test.ts", "a/src/b.ts"}:   true,
		{"a/b.SPEC.ts", "a/b.ts"}:             true,
		{"a/tests/b.test.ts", "b.tsx"}:        true,
		{"a/tests/b.test.ts", "a/b.ts"}:       false,
		{"a/tests/b.test.ts", "z/src/b.ts"}:   false,
		{"a/tests/b.test.ts", "a/b.spec.ts"}:  false,
		{"a/tests/b.test.ts", "a/src/bb.ts"}:  false,
		{"a.test.d/tests/b", "a.d/src/b.tsx"}: false,
	} {
		if got := testTwins(pair[0], pair[1]); got != want {
			t.Errorf("testTwins(%q) = %v", pair, got)
		}
	}
}

func TestChangedWithIsAboutExactlyTheFile(t *testing.T) {
	chain, err := Parse("chain", []byte(`{"entries": [
		{"slug": "b", "modules_touched": ["a/x.go", "a/y.go", "once.go"]},
		{"slug": "a", "modules_touched": ["a/x.go", "a/y.go"]},
		{"slug": "c", "modules_touched": ["a/x.go"]},
		{"slug": "d", "modules_touched": ["x.go", "once.go"]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	want := []Partner{{File: "a/y.go", Together: 2, Of: 3, Slugs: []string{"a", "b"}}}
	if got := chain.ChangedWith("a/x.go"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
