package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/scan/lang"
	"github.com/bifold/bifold/internal/ana/scan/lang/facts"
)

// BrokenImport is a file that still refers to one that was deleted or moved.
type BrokenImport struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Imports string `json:"imports"`
	MovedTo string `json:"moved_to,omitempty"`
}

// brokenImports checks each import of a path that the change vacated. One is
// broken if it is still written, and no other file has taken the old one's place.
func (c *change) brokenImports(ctx context.Context) []BrokenImport {
	var broken []BrokenImport
	for _, f := range c.files {
		old, ok := c.before.Lookup(f.vacated())
		if !ok {
			continue
		}
		for _, importer := range c.before.Importers(old) {
			edge, _ := c.before.Edge(importer, old)
			file := c.renamed(c.before.Path(importer))
			now, ok := c.after.Lookup(file)
			if !ok {
				continue
			}
			if c.touches(file) {
				if edge, ok = c.remaining(ctx, edge, file); !ok {
					continue
				}
			}
			if !c.replaced(edge, now) {
				broken = append(broken, BrokenImport{file, int(edge.Line), f.vacated(), c.movedTo[f.vacated()]})
			}
		}
	}
	slices.SortFunc(broken, func(a, b BrokenImport) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Imports, b.Imports))
	})
	return broken
}

// remaining returns what is left of an old edge in a file that was edited: the
// names that it still uses, and the line that it is now on.
func (c *change) remaining(ctx context.Context, edge index.Edge, file string) (index.Edge, bool) {
	oldPath := c.before.Path(edge.From)
	was, is := lang.Parse(oldPath, c.storedText(ctx, c.oldEntries, oldPath)), lang.Parse(file, c.newText(ctx, file))
	if was == nil || is == nil {
		return edge, false
	}
	// The names that may stand for the old file: its own, as a module, and those it declared.
	wanted := append([]index.Use{{Name: moduleName(c.before.Path(edge.To))}}, edge.Uses...)
	kept := func(names []facts.Use) (uses []index.Use) {
		for _, name := range names {
			if slices.ContainsFunc(wanted, func(use index.Use) bool { return use.Name == name.Name }) {
				uses = append(uses, index.Use{Name: name.Name, Line: name.Line})
			}
		}
		return uses
	}
	imported := false
	for _, old := range was.Imports {
		if old.Line != edge.Line && !slices.ContainsFunc(old.Names, func(name facts.Use) bool { return name.Line == edge.Line }) {
			continue
		}
		imported = true
		for _, imp := range is.Imports {
			if uses := kept(imp.Names); imp.Path == old.Path && (len(uses) > 0 || len(kept(old.Names)) == 0) {
				edge.Uses = uses
				if old.Line == edge.Line || len(uses) == 0 {
					edge.Line = imp.Line
				} else {
					edge.Line = uses[0].Line
				}
				return edge, true
			}
		}
	}
	// In Go, Java and C#, a file uses the names of its package with no import.
	if uses := kept(is.Uses); !imported && len(uses) > 0 {
		edge.Line, edge.Uses = uses[0].Line, uses
		return edge, true
	}
	return edge, false
}

// replaced reports whether the importer now gets from other files what an edge
// gave it, as when a.js becomes a/index.ts or a Go function moves within its package.
func (c *change) replaced(edge index.Edge, importer index.FileID) bool {
	oldPath := c.before.Path(edge.To)
	lacking := slices.DeleteFunc(slices.Clone(edge.Uses), func(use index.Use) bool { return use.Name == index.AnyName })
	named := len(lacking) > 0
	for _, target := range c.after.Imports(importer) {
		now, _ := c.after.Edge(importer, target)
		newPath := c.after.Path(target)
		if now.Line == edge.Line && (newPath == c.movedTo[oldPath] || moduleName(newPath) == moduleName(oldPath) && !c.hadEdge(edge.From, newPath)) {
			return true
		}
		// A resolver that misses a module settles for the package above it, which
		// replaces nothing unless this change put the names there.
		if c.touches(newPath) || !c.hadEdge(edge.From, newPath) {
			lacking = slices.DeleteFunc(lacking, func(use index.Use) bool {
				return c.mentions(target, use.Name) && slices.ContainsFunc(now.Uses, func(u index.Use) bool { return u.Name == use.Name })
			})
		}
	}
	return named && len(lacking) == 0
}

func (c *change) hadEdge(from index.FileID, to string) bool {
	id, ok := c.before.Lookup(to)
	return ok && slices.Contains(c.before.Imports(from), id)
}

// mentions reports whether a name appears in a file of the new state. One too short to be indexed may.
func (c *change) mentions(file index.FileID, name string) bool {
	term, indexed := c.after.Term(index.Name(name))
	return !indexed || slices.ContainsFunc(c.after.Names.Of(file), func(count index.Count) bool { return count.ID() == term })
}

// moduleName is what an import calls a file.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "index" || name == "mod" || name == "__init__" {
		return path.Base(path.Dir(file))
	}
	return name
}
