package answer

import (
	"context"

	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/provenance"
)

// FindingList is the findings of every proof that pass a filter, worst first.
type FindingList struct {
	Findings    []proof.Remark           `json:"findings"`
	ByFreshness map[provenance.State]int `json:"by_freshness"`
	Warnings    []Warning                `json:"warnings"`
	// Provenance is never verified, as a list speaks for no one proof.
	Provenance provenance.Stamp `json:"provenance"`
}

// ListFindings answers `ana proof findings`.
func ListFindings(ctx context.Context, chain *proof.Chain, filter proof.Filter) (*FindingList, error) {
	list := &FindingList{
		Findings: chain.Remarks(ctx, filter), ByFreshness: map[provenance.State]int{},
		Warnings: chainWarnings(chain), Provenance: provenance.Unproven(),
	}
	for _, remark := range list.Findings {
		list.ByFreshness[remark.Provenance.Freshness().State]++
	}
	return list, ctx.Err()
}
