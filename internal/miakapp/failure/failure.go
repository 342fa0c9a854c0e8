// Package failure names the ways in which miakapp fails, each with its exit code.
package failure

import (
	"errors"
	"fmt"

	"github.com/bifold/bifold"
)

// Kind is a class of failure that a program can branch on.
type Kind struct {
	Name     string
	ExitCode int
}

// The kinds and exit codes, which are those of the original CLI.
var (
	Usage          = Kind{"usage", 1}
	Project        = Kind{"project", 2}
	Artifact       = Kind{"artifact", 3}
	Authorization  = Kind{"authorization", 4}
	Contract       = Kind{"contract", 5}
	Conflict       = Kind{"conflict", 6}
	UnknownOutcome = Kind{"unknown_outcome", 7}
)

// Errorf returns a failure of this kind. A %w in format wraps its operand.
func (k Kind) Errorf(remedy, format string, args ...any) *bifold.Error {
	err := fmt.Errorf(format, args...)
	return &bifold.Error{Kind: k.Name, ExitCode: k.ExitCode, Message: err.Error(), Remedy: remedy, Err: errors.Unwrap(err)}
}

// Is reports whether err is a failure of this kind.
func (k Kind) Is(err error) bool {
	failure, ok := errors.AsType[*bifold.Error](err)
	return ok && failure.Kind == k.Name
}
