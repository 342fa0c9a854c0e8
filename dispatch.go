package bifold

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// Run executes args on root. It is the dispatch behind every tool call; call it
// from main too, and both surfaces fail alike. It prints no error: a non-nil
// result is an [*Error], of kind [KindUsage] when Cobra refused the arguments
// and [KindInternal] when the command panicked.
func Run(ctx context.Context, root *cobra.Command, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = AsError(panicked(cause))
		}
	}()
	root.SilenceErrors, root.SilenceUsage = true, true
	badFlag, explainFlag := false, root.FlagErrorFunc()
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		badFlag = true
		return explainFlag(cmd, err)
	})
	// Given nil, Cobra would read os.Args.
	root.SetArgs(append([]string{}, args...))

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return nil
	}
	if _, typed := errors.AsType[*Error](err); !typed && (badFlag || refusesArguments(cmd)) {
		err = &Error{Kind: KindUsage, Err: err, Remedy: fmt.Sprintf("See `%s --help`.", cmd.CommandPath())}
	}
	return AsError(err)
}

// refusesArguments repeats Cobra's own checks, whose errors have no type.
func refusesArguments(cmd *cobra.Command) bool {
	if cmd.DisableFlagParsing {
		return false
	}
	return !cmd.Flags().Parsed() || cmd.ValidateArgs(cmd.Flags().Args()) != nil ||
		cmd.ValidateRequiredFlags() != nil || cmd.ValidateFlagGroups() != nil
}

func panicked(cause any) *Error {
	return &Error{
		Kind:    KindInternal,
		Message: fmt.Sprint("the command panicked: ", cause),
		Remedy:  "This is a fault in the program. Report it with the arguments that caused it.",
	}
}
