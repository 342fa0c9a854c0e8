package record

import (
	"fmt"
	"os"
	"testing"
)

func TestTheFirstVersionsContractStillOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/contract-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	read, err := parseContract(newProject(t, ""), "c", text)
	if err != nil {
		t.Fatal(err)
	}
	assertion, finding := read.assertions[0], read.findings[0]
	got := fmt.Sprintf("%q", []any{
		read.feature, read.scope, read.kind, read.files, read.testFiles, assertion.ID, assertion.Says, assertion.Run,
		*finding.File, fmt.Sprint(finding.Line), *finding.Anchor, finding.Severity, finding.Category, finding.SuggestedAction, finding.Summary, finding.Check,
	})
	const want = `["Know the tides" "Both waters have a height" "feature" ["tide.ini"] ["contract.yaml"] "A001" "High water is known" "grep -q high tide.ini" ` +
		`"tide.ini" "2" "low = 1" "debt" "code" "monitor" "Low water is a guess" "grep -q measured tide.ini"]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
