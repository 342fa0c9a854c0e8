package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/terminal"
)

// Scope says in words what was reviewed, such as "3 files changed in the work tree since 1a2b3c4".
func (r *Report) Scope() string {
	const short = 7
	scope := terminal.Plural(len(r.Files), "file") + " changed"
	switch r.Head {
	case WorkTree:
		scope += " in the work tree"
	case StagingArea:
		scope += " in the staging area"
	default:
		return fmt.Sprintf("%s from %.*s to %.*s", scope, short, r.Base, short, r.Head)
	}
	if r.Base == "" {
		return scope
	}
	return fmt.Sprintf("%s since %.*s", scope, short, r.Base)
}

// Verdict is the sentence for a review that found nothing to look at, or else "".
func (r *Report) Verdict() string {
	if len(r.Files) == 0 || len(r.BrokenImports)+len(r.Missing)+len(r.NewCycles)+len(r.Findings) > 0 {
		return ""
	}
	return fmt.Sprintf("No broken import, new cycle or open finding, and no other file is %s likely to belong to this change.", Percent(r.Threshold))
}

// Percent writes a probability as a whole percentage.
func Percent(probability float64) string { return fmt.Sprintf("%.0f%%", 100*probability) }

// Describe says what became of the imported file. Each path goes through quote.
func (b BrokenImport) Describe(quote func(string) string) string {
	if b.MovedTo != "" {
		return fmt.Sprintf("uses %s, which moved to %s", quote(b.Imports), quote(b.MovedTo))
	}
	return fmt.Sprintf("uses %s, which was deleted", quote(b.Imports))
}

// Describe spells the ring out, back to its first file. Each path goes through quote.
func (c Cycle) Describe(quote func(string) string) string {
	steps := slices.Concat(c.Files, c.Files[:1])
	for i, file := range steps {
		steps[i] = quote(file)
	}
	return strings.Join(steps, " → ")
}
