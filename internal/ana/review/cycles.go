package review

import (
	"cmp"
	"slices"

	"github.com/bifold/bifold/internal/ana/index"
)

// Cycle is a ring of imports that a change has closed.
type Cycle struct {
	// Files each import the next, and the last imports the first.
	Files []string `json:"files"`
	// Line is where the first file has the new import.
	Line int `json:"line"`
}

// newCycles finds a shortest ring through each new import that ties together
// files which were not in a cycle together before. A file that is in a ring
// already shown starts no other, or joining a large tangle would list dozens.
func (c *change) newCycles() []Cycle {
	old := func(file index.FileID) (index.FileID, bool) {
		path := c.after.Path(file)
		return c.before.Lookup(cmp.Or(c.movedFrom[path], path))
	}
	isNew := func(edge index.Edge) bool {
		from, hadFrom := old(edge.From)
		to, hadTo := old(edge.To)
		if !hadFrom || !hadTo {
			return true
		}
		was, existed := c.before.Edge(from, to)
		return (!existed || was.Kind != index.Static) && !slices.Contains(c.before.Tangle(from), to)
	}

	var cycles []Cycle
	shown := map[index.FileID]bool{}
	for tangle := range c.after.Tangles() {
		for _, from := range tangle {
			for _, edge := range c.importsWithin(from, tangle) {
				if shown[from] || !isNew(edge) {
					continue
				}
				ring, cycle := c.ringThrough(edge, tangle), Cycle{Line: int(edge.Line)}
				for _, file := range ring {
					shown[file] = true
					cycle.Files = append(cycle.Files, c.after.Path(file))
				}
				cycles = append(cycles, cycle)
			}
		}
	}
	return cycles
}

// importsWithin returns a file's static imports of the other files of its tangle.
func (c *change) importsWithin(from index.FileID, tangle []index.FileID) []index.Edge {
	var edges []index.Edge
	for _, to := range c.after.Imports(from) {
		if _, within := slices.BinarySearch(tangle, to); within {
			if edge, _ := c.after.Edge(from, to); edge.Kind == index.Static {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// ringThrough returns a shortest ring that starts with an edge. In a tangle there always is one.
func (c *change) ringThrough(edge index.Edge, tangle []index.FileID) []index.FileID {
	cameFrom := map[index.FileID]index.FileID{edge.To: edge.From}
	for queue := []index.FileID{edge.To}; queue[0] != edge.From; queue = queue[1:] {
		for _, next := range c.importsWithin(queue[0], tangle) {
			if _, seen := cameFrom[next.To]; !seen {
				cameFrom[next.To], queue = queue[0], append(queue, next.To)
			}
		}
	}
	var ring []index.FileID
	for at := cameFrom[edge.From]; at != edge.From; at = cameFrom[at] {
		ring = append(ring, at)
	}
	ring = append(ring, edge.From)
	slices.Reverse(ring)
	return ring
}
