package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/safefile"
)

// Timestamp writes a time as Anatomia's files do: UTC, with milliseconds.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Corrupt is the failure for a stored file that cannot be used. It names the
// line and column in text where cause is one of encoding/json's errors.
func Corrupt(name string, text []byte, cause error, remedy string) *bifold.Error {
	offset := int64(-1)
	if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
		offset = syntax.Offset
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](cause); ok {
		offset = mistyped.Offset
		cause = fmt.Errorf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	if offset >= 0 {
		line, column := safefile.Position(text, offset-1)
		name = fmt.Sprintf("%s:%d:%d", name, line, column)
	}
	return &bifold.Error{Kind: KindCorrupt, Err: cause, Message: fmt.Sprintf("%s: %v", name, cause), Remedy: remedy}
}

// maxIndentedDepth is several times the nesting of any file that ana or Anatomia writes.
const maxIndentedDepth = 32

// Indentable reports whether JSON is shallow enough to be indented. Indenting
// multiplies the size by the depth, so a small, deep file could fill the memory.
func Indentable(text []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= maxIndentedDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth <= maxIndentedDepth
}
