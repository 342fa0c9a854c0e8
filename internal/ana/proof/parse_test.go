package proof

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

var damagedChains = map[string]string{
	"":                                     "chain:1:1: the file is empty",
	"{\"entries\": [\n{\"slug\": \"a\"":    "chain:2:13: unexpected EOF",
	"{\"entries\": []}\n{}":                "chain:2:1: there is more text",
	"{\"\uFFFD\xe9\": 1}":                  "chain:1:4: the text is not UTF-8",
	"[]":                                   `chain:1:1: a chain is an object with a list of "entries"`,
	`{"entries": {}}`:                      "chain:1:13: a chain is an object",
	"\n{\"entries\": [{},\n 7]}":           `chain:3:2: each item of "entries" must be an object`,
	"{\"entries\": [{\n\"findings\": 1}]}": `chain:2:13: "findings" must be a list`,
	`{"entries": [{"result": "FAIL", "result": "PASS"}]}`:      "chain:1:33: duplicate object member name",
	"{\"entries\": [\n<<<<<<< HEAD\n=======\n>>>>>>> side\n]}": "chain:2:1: git left a merge conflict",
	`{"entries": ` + strings.Repeat("[", 20_000):               "exceeded max depth",
}

func TestDamageIsReportedWithItsPosition(t *testing.T) {
	for text, want := range damagedChains {
		_, err := Parse("chain", []byte(text))
		if failure := bifold.AsError(err); failure == nil || failure.Kind != project.KindCorrupt || !strings.Contains(failure.Message, want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFloodOfTinyValuesIsRefused(t *testing.T) {
	for _, entries := range []string{`{"findings": [` + strings.Repeat("{},", maxItems) + "{}]}", `{"x": [` + strings.Repeat("0,", maxCommas+1) + "0]}"} {
		if _, err := Parse("chain", []byte(`{"entries": [`+entries+"]}")); !errors.Is(err, errTooMany) {
			t.Errorf("%.20s: got %v", entries, err)
		}
	}
}

func TestOddFieldsAreTolerated(t *testing.T) {
	text := "\uFEFF{\"entries\": [{\"slug\": \"cut \\ud83d\", \"build_concerns\": null, \"modules_touched\": [\"a\", 1, \"a\"],\r\n" +
		`"findings": [{"line": "12", "file": null, "status": null, "suggested_action": "accept"}]}]}`
	chain, err := Parse("chain", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	entry, counts := chain.Entries[0], chain.Meta().Findings
	if len(entry.Files) != 1 || entry.Findings[0].Line != 12 || counts.Active != 1 || counts.ByAction.Acknowledge != 1 {
		t.Errorf("got files %q, finding %+v, counts %+v", entry.Files, entry.Findings[0], counts)
	}
}

func TestAFolderInTheChainsPlaceIsNotAnEmptyChain(t *testing.T) {
	_, err := Load(&project.Root{Dir: testkit.Files(t, map[string]string{project.ChainFile + "/file": ""})})
	if failure := bifold.AsError(err); failure == nil || failure.Kind != project.KindCorrupt {
		t.Errorf("got %v", err)
	}
}

func TestMetaOfAnatomiasChain(t *testing.T) {
	chain, err := Parse("chain", anatomiasChain(t))
	if err != nil {
		t.Fatal(err)
	}
	meta := chain.Meta()
	counts := meta.Findings
	got := [...]int{meta.ChainRuns, counts.Active, counts.Closed, counts.Promoted, counts.Total, counts.BySeverity.Debt, counts.ByAction.Monitor, len(chain.Problems())}
	if want := [...]int{212, 314, 927, 5, 1246, 138, 160, 0}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func anatomiasChain(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testkit.Shared(t, "anatomia/data"), "proof_chain.json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func FuzzParse(f *testing.F) {
	for text := range damagedChains {
		f.Add([]byte(text[:min(len(text), 200)]))
	}
	f.Add([]byte(`{"entries":[{"slug":"a","result":"PASS","seal":{"hash":"x","parents":[1],"signature":"y"},"findings":[{"file":"a/"}]}],` +
		`"events":[{"type":"recheck","entry":"x"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		chain, err := Parse("chain", data)
		if err != nil {
			return
		}
		for _, entry := range chain.Entries {
			if entry.Stamp().Verified() && (entry.Result != Pass || entry.Problem() != nil) {
				t.Errorf("verified: %s", entry.JSON.Raw)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := anatomiasChain(b)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse("chain", data); err != nil {
			b.Fatal(err)
		}
	}
}
