package proof

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	// contextRadius is how many lines on each side tell a line from its look-alikes.
	contextRadius = 2
	contextLines  = 2*contextRadius + 1
	contextWidth  = 120
	// A line this long that appears once is the same line, whatever is around it.
	distinctiveLine = 16
)

// foundLine is where a finding's code is in the file that has this digest.
type foundLine struct {
	digest, object string
	line           int
}

// LineContext is a line with its neighbours, by which it can be found again. It
// is nil if the content has no such line.
func LineContext(content []byte, line int) []string {
	lines := comparableLines(content)
	if line < 1 || line > len(lines) {
		return nil
	}
	context := make([]string, contextLines)
	for i := range context {
		if at := line - 1 - contextRadius + i; at >= 0 && at < len(lines) {
			context[i] = strings.Clone(lines[at])
		}
	}
	return context
}

// comparableLines drops indentation, which changes when code is wrapped or moved.
func comparableLines(content []byte) []string {
	var lines []string
	for line := range strings.Lines(string(safefile.Text(content))) {
		line = strings.TrimSpace(line)
		lines = append(lines, strings.ToValidUTF8(line[:min(len(line), contextWidth)], ""))
	}
	return lines
}

// lineOf follows a finding's line into the file as it is now.
func (l *Look) lineOf(finding *Finding, fate fate) int {
	if fate.state == provenance.Deleted {
		return 0
	}
	digest := l.digest(fate.file)
	if fate.state == provenance.Current || digest == "" || finding.Line == 0 || finding.Status == Closed {
		return finding.Line
	}
	if known := l.lines[finding]; known.digest == digest && known.object == fate.object {
		return known.line
	}
	content, err := safefile.ReadIn(l.dir, fate.file, MaxFileBytes)
	if err != nil {
		return finding.Line
	}
	line := finding.Line
	if context := l.contextOf(finding, fate.object); len(context) == contextLines {
		line = findContext(comparableLines(content), context, line)
	} else if anchor := strings.TrimSpace(finding.JSON.Get("anchor").Str); anchor != "" {
		line = FindAnchor(content, anchor, line)
	}
	l.lines[finding] = foundLine{digest, fate.object, line}
	return line
}

// contextOf is stored with our findings, and for Anatomia's comes from the file as it then was.
func (l *Look) contextOf(finding *Finding, object string) []string {
	var context []string
	for _, line := range finding.JSON.Get("line_context").Array() {
		context = append(context, line.Str)
	}
	if context != nil || object == "" {
		return context
	}
	content, _ := l.blobs.Read(l.ctx, object, MaxFileBytes) // Content that the clone lacks has no lines.
	return LineContext(content, finding.Line)
}

// findContext returns the line that agrees best with the context, the nearest to
// was among equals, or 0 if none agrees enough to be more than a look-alike.
func findContext(lines, context []string, was int) int {
	own := context[contextRadius]
	if at := slices.Index(lines, own); len(own) >= distinctiveLine && at >= 0 && !slices.Contains(lines[at+1:], own) {
		return at + 1
	}
	best, bestScore := 0, 0
	for line := 1; line <= len(lines); line++ {
		if score := agreement(lines, context, line); score > bestScore || score == bestScore && score > 0 && nearer(line, best, was) {
			best, bestScore = line, score
		}
	}
	return best
}

// agreement scores a line in characters of the context that it shares. It is 0
// unless two telling lines agree, or all the neighbours, as after an edit in place.
func agreement(lines, context []string, line int) int {
	score, telling, sameNeighbours := 0, 0, true
	for i, want := range context {
		have := ""
		if at := line - 1 - contextRadius + i; at >= 0 && at < len(lines) {
			have = lines[at]
		}
		if have != want {
			sameNeighbours = sameNeighbours && i == contextRadius
			continue
		}
		if score += len(want); isTelling(want) {
			telling++
		}
	}
	if telling >= 2 || telling == 1 && sameNeighbours {
		return score
	}
	return 0
}

// isTelling is false for a line such as "});", which says nothing of where it is.
func isTelling(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// FindAnchor returns the line nearest to was on which the anchor starts, or 0.
func FindAnchor(content []byte, anchor string, was int) int {
	anchor, _, _ = strings.Cut(anchor, "\n")
	best, line := 0, 0
	for text := range strings.Lines(string(content)) {
		if line++; strings.Contains(text, anchor) && nearer(line, best, was) {
			best = line
		}
	}
	return best
}

func nearer(line, best, was int) bool {
	return best == 0 || max(line-was, was-line) < max(best-was, was-best)
}
