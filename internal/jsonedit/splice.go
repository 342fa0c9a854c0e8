package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	blanks     = " \t"
	whitespace = " \t\r\n"
)

// layout is how a text breaks and indents its lines.
type layout struct{ newline, step string }

func layoutOf(text []byte) layout {
	found := layout{newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		found.newline = "\r\n"
	}
	for line := range bytes.Lines(text) {
		if indent := indentAt(line, 0); bytes.HasPrefix(line[len(indent):], []byte(`"`)) {
			found.step = indent
			break
		}
	}
	found.step = cmp.Or(found.step, "  ")
	return found
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(text []byte, offset int) string {
	line := text[bytes.LastIndexByte(text[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, blanks))])
}

func (l layout) encode(value any, indent string, multiline bool) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if multiline {
		encoder.SetIndent(indent, l.step)
	}
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSpace(encoded.String()), "\n", l.newline), err
}

func splice(text []byte, start, end int, with string) []byte {
	return slices.Concat(text[:start], []byte(with), text[end:])
}

// hasComma reports whether a comma follows a member. After the last one, the
// parser leaves AfterExtra nil unless there is.
func hasComma(object hujson.Value, member int) bool {
	all := members(object)
	return member < len(all)-1 || all[member].Value.AfterExtra != nil
}

func commaAfter(member hujson.ObjectMember) int {
	return member.Value.EndOffset + len(member.Value.AfterExtra)
}

// insert adds a last member, after any comments that end the object.
func insert(text []byte, object hujson.Value, name string, value any) ([]byte, error) {
	style, siblings, closing := layoutOf(text), members(object), object.EndOffset-1
	multiline := len(siblings) == 0 || bytes.ContainsRune(text[object.StartOffset:closing], '\n')
	outer := indentAt(text, object.StartOffset)
	indent := outer + style.step
	last := len(siblings) - 1
	if last >= 0 && bytes.ContainsRune(siblings[last].Name.BeforeExtra, '\n') {
		indent = indentAt(text, siblings[last].Name.StartOffset)
	}
	encoded, err := style.encode(value, indent, multiline)
	if err != nil {
		return nil, err
	}
	member := string(hujson.String(name)) + ": " + encoded
	if last >= 0 && hasComma(object, last) {
		member += ","
	}

	at := len(bytes.TrimRight(text[:closing], whitespace))
	switch lineEnd := bytes.IndexAny(text[at:closing], "\r\n"); {
	case !multiline:
		member = " " + member
	case lineEnd >= 0:
		at, member = at+lineEnd, style.newline+indent+member
	default:
		member = style.newline + indent + member + style.newline + outer
	}
	text = splice(text, at, at, member)
	if last >= 0 && !hasComma(object, last) {
		text = splice(text, siblings[last].Value.EndOffset, siblings[last].Value.EndOffset, ",")
	}
	return text, nil
}

// remove takes out a member with its comma, and its line if nothing else is on it.
func remove(text []byte, object hujson.Value, member int) []byte {
	siblings, size := members(object), len(text)
	start, end := siblings[member].Name.StartOffset, siblings[member].Value.EndOffset
	if hasComma(object, member) {
		comma := commaAfter(siblings[member])
		text = splice(text, comma, comma+1, "")
	}
	before, after := bytes.TrimRight(text[:start], blanks), bytes.TrimLeft(text[end:], blanks)
	rest, endsLine := bytes.CutPrefix(bytes.TrimPrefix(after, []byte("\r")), []byte("\n"))
	switch startsLine := bytes.HasSuffix(before, []byte("\n")); {
	case startsLine && endsLine:
		text = slices.Concat(before, rest)
	case startsLine:
		text = slices.Concat(text[:start], after)
	default:
		text = slices.Concat(before, text[end:])
	}
	if member > 0 && !hasComma(object, member) {
		comma := commaAfter(siblings[member-1])
		text = splice(text, comma, comma+1, "")
	}

	opening, closing := object.StartOffset+1, object.EndOffset-1-(size-len(text))
	if len(bytes.Trim(text[opening:closing], whitespace)) == 0 {
		return splice(text, opening, closing, "")
	}
	return text
}
