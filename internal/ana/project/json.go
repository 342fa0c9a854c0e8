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
