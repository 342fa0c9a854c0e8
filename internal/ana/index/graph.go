package index

import "slices"

// EdgeKind says how tightly one file depends on another.
type EdgeKind uint32

// The kinds of edge, tightest first. Only a cycle of Static edges can go wrong
// when a program is loaded or built.
const (
	Static   EdgeKind = iota // loaded with the importing file
	Lazy                     // loaded on demand
	TypeOnly                 // gone at run time
	Peer                     // compiled together: one package, crate or namespace
	Asset                    // taken as data
)

var edgeKindNames = [...]string{Static: "static", Lazy: "lazy", TypeOnly: "type", Peer: "peer", Asset: "asset"}

// String returns the kind's name in answers.
func (k EdgeKind) String() string { return edgeKindNames[k] }

// AnyName is the name of a Use that may reach every name of a file, as a star import does.
const AnyName = "*"

// Edge says that the file From depends directly on the file To.
type Edge struct {
	From, To FileID
	Kind     EdgeKind
	// Line is where From first imports or uses To.
	Line int32
	// Uses are the names of To that From uses, sorted.
	Uses []Use
}

// Use is a name, and the first line on which the importing file has it.
type Use struct {
	Name string
	Line int32
}

type edgeRecord struct {
	kind EdgeKind
	line int32
}

type useRecord struct {
	name uint32
	line int32
}

// NumEdges is the number of edges.
func (x *Index) NumEdges() int { return len(x.edges) }

// Imports returns the files that a file depends on directly, sorted.
func (x *Index) Imports(file FileID) []FileID { return x.imports.row(int(file)) }

// Importers returns the files that depend directly on a file, sorted.
func (x *Index) Importers(file FileID) []FileID { return x.importers.row(int(file)) }

// Edge returns how one file depends on another, if it does.
func (x *Index) Edge(from, to FileID) (Edge, bool) {
	i, ok := slices.BinarySearch(x.Imports(from), to)
	if !ok {
		return Edge{}, false
	}
	i += x.imports.start(int(from))
	edge := Edge{From: from, To: to, Kind: x.edges[i].kind, Line: x.edges[i].line}
	for _, use := range x.uses.row(i) {
		edge.Uses = append(edge.Uses, Use{Name: x.label(use.name), Line: use.line})
	}
	return edge, true
}

// PackageImports returns the folders of the repository's packages that a Go
// file imports. A method call makes no edge, so only these say what reaches it.
func (x *Index) PackageImports(file FileID) []string {
	row := x.packageImports.row(int(file))
	folders := make([]string, len(row))
	for i, label := range row {
		folders[i] = x.label(label)
	}
	return folders
}
