package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/testkit"
)

func mergeTexts(base, ours, theirs string) (*Merged, error) {
	return merge(sides{[]byte(base), []byte(ours), []byte(theirs)})
}

func TestMergeKeepsWhatEitherSideDid(t *testing.T) {
	entry := func(finding string) string {
		return `{"entries":[{"slug":"a","findings":[{"id":"a-C1"` + finding + `}]}]}`
	}
	const closed, promoted = `,"status":"closed","closed_by":"human"`, `,"status":"promoted","promoted_to":"S.md"`
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"theirs closed it", entry(""), entry(`,"x":1`), entry(closed), entry(`,"x":1` + closed)},
		{"closed outranks promoted", entry(""), entry(promoted), entry(closed), entry(`,"status":"closed","promoted_to":"S.md","closed_by":"human"`)},
		{"after a squash", "", entry(closed), entry(`,"status":"active"`), entry(closed)},
		{"both started a chain", "", `{"entries":[{"slug":"a"}]}`, `{"entries":[{"slug":"b"}],"z":1}`, `{"entries":[{"slug":"a"},{"slug":"b"}],"z":1}`},
		{"what we removed stays out", `{"entries":[{"slug":"a"}]}`, `{"entries":[]}`, `{"entries":[{"slug":"a"},{"slug":"b"}]}`, `{"entries":[{"slug":"b"}]}`},
		{"layout is no change", entry(`,"x":[1]`), entry(`,"x":[2]`), entry(`, "x": [ 1 ]`), entry(`,"x":[2]`)},
	} {
		if merged, err := mergeTexts(c.base, c.ours, c.theirs); err != nil || merged.text != c.want {
			t.Errorf("%s: got %+v, %v", c.name, merged, err)
		}
	}
	_, err := mergeTexts(entry(`,"summary":"a"`), entry(`,"summary":"b"`), entry(`,"summary":"c"`))
	if err == nil || !strings.Contains(err.Error(), "entries[a].findings[a-C1].summary") {
		t.Errorf("a real conflict gave %v", err)
	}
}

// grow adds proofs and closes to a chain, as a branch would. It runs no command.
func grow(t *rapid.T, root *project.Root, chain, branch string) string {
	if err := root.Write(project.ChainFile, []byte(chain)); err != nil {
		t.Fatal(err)
	}
	for i, action := range rapid.SliceOfN(rapid.IntRange(-2, 2), 0, 3).Draw(t, branch) {
		err := change(t.Context(), root, "", func(u *update) error {
			if action >= 0 && action < len(u.chain.Entries) {
				return u.closeFinding(u.chain.Entries[action].Findings[0], branch, ByHuman)
			}
			slug := fmt.Sprint(branch, i)
			return u.addEntry(&storedEntry{Slug: slug, Result: proof.Pass, Findings: []storedFinding{{ID: slug + "-C1", Status: proof.Active}}})
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	grown, err := root.Read(project.ChainFile, proof.MaxChainBytes)
	if err != nil {
		t.Fatal(err)
	}
	return string(grown)
}

func TestAnyTwoBranchesMergeIntoASoundChain(t *testing.T) {
	root := &project.Root{Dir: testkit.Files(t, nil)}
	rapid.Check(t, func(t *rapid.T) {
		base := grow(t, root, emptyChain, "base")
		ours, theirs := grow(t, root, base, "ours"), grow(t, root, base, "theirs")
		merged, err := mergeTexts(base, ours, theirs)
		if err != nil {
			t.Fatal(err)
		}
		chain := parseSound(t, merged.text)
		for _, side := range []string{ours, theirs} {
			for _, record := range parse(t, side).Records() {
				at := slices.IndexFunc(chain.Records(), func(kept *proof.Record) bool { return kept.Hash == record.Hash })
				const status = "findings.0.status"
				if at < 0 || record.JSON.Get(status).Str == proof.Closed && chain.Records()[at].JSON.Get(status).Str != proof.Closed {
					t.Fatalf("%s or its close was lost", record.Name())
				}
			}
		}
		if again, err := mergeTexts(base, merged.text, theirs); err != nil || again.text != merged.text {
			t.Fatalf("merging again gave %+v, %v", again, err)
		}
	})
}

func FuzzMerge(f *testing.F) {
	f.Add("", `{"entries":[{"slug":"a","findings":[]}],"events":null}`, "<<<<<<< a\n=======\n"+`{"entries":[{"slug":"a","findings":[{}]}],"events":[{}]}`+"\n>>>>>>> b\n")
	f.Fuzz(func(t *testing.T, base, ours, marked string) {
		merged, err := mergeTexts(base, ours, string(markedSides([]byte(marked)).theirs))
		if err == nil && (!gjson.Valid(merged.text) || merged.AddedEntries < 0 || merged.AddedEvents < 0) {
			t.Errorf("got %+v", merged)
		}
	})
}
