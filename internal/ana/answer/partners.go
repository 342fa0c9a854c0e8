package answer

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	codeGraphFile     = ".ana/state/code-graph.json"
	maxCodeGraphBytes = 64 << 20
)

// ProofPartners is Anatomia's also_changes_with.
type ProofPartners struct {
	Partners    []ProofPartner `json:"proof_partners"`
	Total       int            `json:"proof_total"`
	ImportedBy  []string       `json:"imported_by"`
	Imports     []string       `json:"imports"`
	DroppedTwin bool           `json:"suppressed_test_partner"`
}

// ProofPartner is a file that past proofs changed together with the query.
type ProofPartner struct {
	File     string `json:"file"`
	Together int    `json:"coTouchCount"`
	// Relation is "hidden", "imports" or "unknown", which is also their order.
	Relation string   `json:"relation"`
	Slugs    []string `json:"slugs"`
}

// codeGraph is the import graph that Anatomia's init leaves.
type codeGraph struct {
	Nodes []string
	Edges []struct{ From, To string }
}

// loadCodeGraph is nil where Anatomia would find no graph, as for a damaged one.
func loadCodeGraph(root *project.Root) *codeGraph {
	graph, _ := project.Cached(root, codeGraphFile, maxCodeGraphBytes, func(data []byte) (*codeGraph, error) {
		var graph codeGraph
		if err := json.Unmarshal(safefile.Text(data), &graph); err != nil || graph.Nodes == nil || graph.Edges == nil {
			return nil, errors.New("not a code graph")
		}
		return &graph, nil
	})
	return graph
}

// node is the equal path, or else the first that matches, or "".
func (g *codeGraph) node(path string) string {
	if g == nil {
		return ""
	}
	if slices.Contains(g.Nodes, path) {
		return path
	}
	if at := slices.IndexFunc(g.Nodes, func(node string) bool { return proof.MatchPath(node, path) != proof.NoMatch }); at >= 0 {
		return g.Nodes[at]
	}
	return ""
}

func (g *codeGraph) neighbours(node string) (importedBy, imports []string) {
	importedBy, imports = []string{}, []string{}
	if node == "" {
		return importedBy, imports
	}
	for _, edge := range g.Edges {
		if edge.To == node {
			importedBy = append(importedBy, edge.From)
		}
		if edge.From == node {
			imports = append(imports, edge.To)
		}
	}
	slices.Sort(importedBy)
	slices.Sort(imports)
	return slices.Compact(importedBy), slices.Compact(imports)
}

func proofPartners(chain *proof.Chain, graph *codeGraph, query string) *ProofPartners {
	partners, droppedTwin := chain.Partners(query)
	found := &ProofPartners{Partners: []ProofPartner{}, Total: len(partners), DroppedTwin: droppedTwin}
	node := graph.node(query)
	found.ImportedBy, found.Imports = graph.neighbours(node)
	for _, partner := range partners {
		relation := "hidden"
		if other := graph.node(partner.File); node == "" || other == "" {
			relation = "unknown"
		} else if slices.Contains(found.ImportedBy, other) || slices.Contains(found.Imports, other) {
			relation = "imports"
		}
		found.Partners = append(found.Partners, ProofPartner{partner.File, partner.Together, relation, partner.Slugs})
	}
	slices.SortStableFunc(found.Partners, func(a, b ProofPartner) int { return cmp.Compare(a.Relation, b.Relation) })
	isPartner := func(path string) bool {
		return slices.ContainsFunc(partners, func(partner proof.Partner) bool { return proof.MatchPath(partner.File, path) != proof.NoMatch })
	}
	found.ImportedBy, found.Imports = slices.DeleteFunc(found.ImportedBy, isPartner), slices.DeleteFunc(found.Imports, isPartner)
	if len(partners)+len(found.ImportedBy)+len(found.Imports) == 0 {
		return nil
	}
	return found
}
