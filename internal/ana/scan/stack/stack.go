// Package stack works out what a repository is built with: its languages,
// packages, workspaces, frameworks, test runners and commands. It reads
// manifests and runs nothing.
package stack

import (
	"cmp"
	"slices"

	"github.com/bifold/bifold/internal/ana/scan/survey"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// Detect returns a scan with everything filled in but its time, its house
// style and what comes from git and the graph. A manifest that does not parse
// still marks a package.
func Detect(tree *survey.Tree) *scanfile.Scan {
	scan := &scanfile.Scan{
		SchemaVersion:    scanfile.SchemaVersion,
		ApplicationShape: "unknown",
		Overview:         scanfile.Overview{Project: tree.Name, Depth: "deep"},
		Packages:         []scanfile.Package{{Path: ".", Name: tree.Name}},
	}
	for _, f := range tree.Files {
		name := scanfile.LanguageOf(f.Path).Name
		if name == "" {
			continue
		}
		if scan.Language(name) == nil {
			scan.Languages = append(scan.Languages, scanfile.LanguageUse{Name: name})
		}
		scan.Language(name).Files++
	}
	slices.SortStableFunc(scan.Languages, func(a, b scanfile.LanguageUse) int { return cmp.Compare(b.Files, a.Files) })
	if len(scan.Languages) > 0 {
		scan.Stack.Language = scanfile.Optional(scan.Languages[0].Name)
	}
	return scan
}
