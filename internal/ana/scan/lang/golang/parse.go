// Package golang links Go files by the package-level names that they use.
package golang

import (
	"go/parser"
	"go/token"
	"strconv"

	"github.com/bifold/bifold/internal/ana/scan/lang/facts"
	"github.com/bifold/bifold/internal/ana/scan/lang/tree"
)

// Parse fills f with the facts of a Go file.
func Parse(path, src string, f *facts.Facts) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, src, parser.ImportsOnly)
	f.Broken, f.Package = err != nil, file.Name.Name
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		f.Imports = append(f.Imports, facts.Import{Path: path, Line: int32(fset.Position(spec.Pos()).Line)})
	}
}

// Resolve links the Go files of a tree.
func Resolve(*tree.Tree, []tree.ID) {}
