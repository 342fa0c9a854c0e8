package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/markup"
)

// MermaidEdges is the most edges that Mermaid draws unless its maxEdges is raised.
const MermaidEdges = 500

// loose reports an edge that does not bind when the program is loaded.
func (e Edge) loose() bool { return e.Kind != index.Static.String() && e.Kind != index.Peer.String() }

// DOT returns the graph for Graphviz. The focus is bold, and loose edges are dashed.
func (g *Graph) DOT() string {
	var out strings.Builder
	out.WriteString("digraph imports {\n  rankdir=LR;\n  node [shape=box];\n")
	for _, node := range g.Nodes {
		style := ""
		if g.inFocus(node) {
			style = " [style=bold]"
		}
		fmt.Fprintf(&out, "  %s%s;\n", markup.DOT(node), style)
	}
	for _, edge := range g.Edges {
		style := ""
		if edge.loose() {
			style = " [style=dashed]"
		}
		fmt.Fprintf(&out, "  %s -> %s%s;\n", markup.DOT(edge.From), markup.DOT(edge.To), style)
	}
	return out.String() + "}\n"
}

// Mermaid returns the graph as a flowchart, in the same styles as DOT.
func (g *Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	ids := make(map[string]int, len(g.Nodes))
	for i, node := range g.Nodes {
		ids[node] = i
		fmt.Fprintf(&out, "  n%d[%s]\n", i, markup.Mermaid(node))
		if g.inFocus(node) {
			fmt.Fprintf(&out, "  style n%d stroke-width:3px\n", i)
		}
	}
	for _, edge := range g.Edges {
		arrow := "-->"
		if edge.loose() {
			arrow = "-.->"
		}
		fmt.Fprintf(&out, "  n%d %s n%d\n", ids[edge.From], arrow, ids[edge.To])
	}
	return out.String()
}

func (g *Graph) inFocus(node string) bool {
	_, ok := slices.BinarySearch(g.Focus, node)
	return ok
}
