// Package conventions measures a repository's house style for each package and
// language. Tally counts one file; Measure adds the tallies up and lets a
// formatter's configuration outrank them.
package conventions

import (
	"github.com/bifold/bifold/internal/ana/scan/survey"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// Measure adds the house style to a scan that stack.Detect made of the same tree.
func Measure(tree *survey.Tree, scan *scanfile.Scan) {
	scan.Conventions = &scanfile.Conventions{}
	for _, f := range tree.Files {
		if f.Tally != nil && !f.Generated {
			scan.Conventions.SampledFiles++
		}
	}
}
