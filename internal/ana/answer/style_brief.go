package answer

import (
	"slices"

	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// StyleBrief is the house style of one package and language, in a line.
type StyleBrief struct {
	Package    string           `json:"package"`
	Language   string           `json:"language"`
	Style      string           `json:"style"`
	Provenance provenance.Stamp `json:"provenance"`
}

// StyleBriefs gives one brief for each package and language among the files.
// The scan may be nil. The result is never nil.
func StyleBriefs(scan *scanfile.Scan, files []string) []StyleBrief {
	briefs := []StyleBrief{}
	for _, file := range files {
		pkg, language := scan.PackageFor(file), scanfile.LanguageOf(file).Name
		if pkg == nil || slices.ContainsFunc(briefs, func(b StyleBrief) bool { return b.Package == pkg.Path && b.Language == language }) {
			continue
		}
		if style := scan.Brief(file); style != "" {
			briefs = append(briefs, StyleBrief{pkg.Path, language, style, provenance.Scanned()})
		}
	}
	return briefs
}
