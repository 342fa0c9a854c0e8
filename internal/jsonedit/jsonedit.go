// Package jsonedit changes one member of a JSON object that a person maintains.
// The text may have comments and trailing commas, and every byte outside that
// member stays as it is.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The parser recurses without a limit and keeps some 100 bytes for each value.
// Counting characters, in strings too, bounds both before it starts.
const (
	maxBrackets = 100_000
	maxCommas   = 1_000_000
)

// Get decodes the member at path into value, and reports whether it exists.
func Get(text []byte, path []string, value any) (bool, error) {
	found, err := locate(withObject(text), path)
	if err != nil || found.member < 0 {
		return false, err
	}
	// Standardize overwrites comments, which are slices of text.
	member := found.value().Clone()
	member.Standardize()
	return true, json.Unmarshal(member.Pack(), value)
}

// Set gives the member at path a value, and adds the objects that lead to it.
func Set(text []byte, path []string, value any) ([]byte, error) {
	text = withObject(text)
	found, err := locate(text, path)
	if err != nil {
		return nil, err
	}
	if found.member >= 0 {
		old := found.value()
		multiline := bytes.ContainsRune(text[old.StartOffset:old.EndOffset], '\n')
		encoded, err := layoutOf(text).encode(value, indentAt(text, old.StartOffset), multiline)
		return splice(text, old.StartOffset, old.EndOffset, encoded), err
	}
	for _, name := range slices.Backward(path[found.depth+1:]) {
		value = map[string]any{name: value}
	}
	return insert(text, found.object, path[found.depth], value)
}

// Delete removes the member at path, if there is one.
func Delete(text []byte, path []string) ([]byte, error) {
	found, err := locate(withObject(text), path)
	if err != nil || found.member < 0 {
		return text, err
	}
	return remove(text, found.object, found.member), nil
}

// withObject adds an empty object to a text that has only space and comments.
func withObject(text []byte) []byte {
	if checkSize(text) != nil {
		return text
	}
	// Most files start with their object, and need no second parse.
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return text
	}
	newline := layoutOf(text).newline
	separator := newline
	if len(text) == 0 || bytes.HasSuffix(text, []byte("\n")) {
		separator = ""
	}
	completed := slices.Concat(text, []byte(separator+"{}"+newline))
	if root, err := hujson.Parse(completed); err == nil && root.StartOffset >= len(text) {
		return completed
	}
	return text
}

func checkSize(text []byte) error {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets || bytes.Count(text, []byte(",")) > maxCommas {
		return fmt.Errorf("it has more than %d opening brackets or %d commas", maxBrackets, maxCommas)
	}
	return nil
}

// place is how far a path leads: to the object that has, or would have, the
// member named path[depth].
type place struct {
	object hujson.Value
	depth  int
	member int // -1 if the object lacks it
}

func (p place) value() hujson.Value { return members(p.object)[p.member].Value }

func members(object hujson.Value) []hujson.ObjectMember { return object.Value.(*hujson.Object).Members }

func locate(text []byte, path []string) (place, error) {
	if err := checkSize(text); err != nil {
		return place{}, err
	}
	// The parser wants a line break after a last line comment.
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	value, err := hujson.Parse(text)
	if err != nil {
		return place{}, errors.New(strings.TrimPrefix(withoutLiteral(err.Error()), "hujson: "))
	}
	var found place
	for depth, name := range path {
		if value.Value.Kind() != '{' {
			return found, fmt.Errorf("%s is not an object", describe(path[:depth]))
		}
		named := func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
		found = place{value, depth, slices.IndexFunc(members(value), named)}
		if found.member < 0 {
			break
		}
		if slices.ContainsFunc(members(value)[found.member+1:], named) {
			return found, fmt.Errorf("%s is given twice", describe(path[:depth+1]))
		}
		value = found.value()
	}
	return found, nil
}

// withoutLiteral drops the text that the parser quotes, which may be a secret.
func withoutLiteral(message string) string {
	if before, _, quoted := strings.Cut(message, "invalid literal"); quoted {
		return before + "invalid value"
	}
	return message
}

func describe(path []string) string {
	if len(path) == 0 {
		return "the top level"
	}
	return fmt.Sprintf("%q", strings.Join(path, "."))
}
