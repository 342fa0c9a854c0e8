// Package markup keeps other people's text as text inside the notations that
// the programs print.
package markup

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bifold/bifold/internal/terminal"
)

// Markdown escapes text for a paragraph, list item or table cell. Breaking up
// "@", "#" and ":" also stops mentions, issue links and bare URLs.
func Markdown(text string) string {
	var escaped strings.Builder
	for _, r := range terminal.Clean(text) {
		if strings.ContainsRune("\\`*_[]<>|~&!$#", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		if r == '@' || r == '#' {
			escaped.WriteString("&#8203;")
		}
	}
	return strings.ReplaceAll(escaped.String(), "://", ":&#8203;//")
}

// MarkdownCode makes text one code span, outside a table.
func MarkdownCode(text string) string {
	text = terminal.Clean(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Mermaid makes text a quoted label, with entity codes for all that Mermaid,
// its Markdown or its HTML might act on.
func Mermaid(text string) string {
	var label strings.Builder
	for _, r := range terminal.Clean(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-,", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return `"` + label.String() + `"`
}

// DOT makes text a quoted Graphviz identifier.
func DOT(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(terminal.Clean(text)) + `"`
}
