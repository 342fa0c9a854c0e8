package mcptest

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bifold/bifold/internal/schema"
)

// inertCopies makes trees that parse as the application's does and run nothing.
// They are copies, since the application's tree may be a shared one.
func inertCopies(newRoot func() *cobra.Command) func() *cobra.Command {
	return func() *cobra.Command { return inertCopy(newRoot()) }
}

func inertCopy(original *cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: original.Use, Aliases: original.Aliases, Args: original.Args, ValidArgs: original.ValidArgs,
		DisableFlagParsing: original.DisableFlagParsing, TraverseChildren: original.TraverseChildren,
	}
	if original.Runnable() {
		cmd.Run = func(*cobra.Command, []string) {}
	}
	for _, flag := range schema.Accepted(original) {
		cmd.Flags().AddFlag(inertFlag(flag))
	}
	for _, child := range original.Commands() {
		cmd.AddCommand(inertCopy(child))
	}
	return cmd
}

// inertFlag drops the rules between flags, which a flat schema cannot state.
// Only a flag with declared choices keeps its own parser: for any other, no
// sample can be known to be valid.
func inertFlag(original *pflag.Flag) *pflag.Flag {
	flag := *original
	flag.Changed, flag.Annotations = false, map[string][]string{}
	for key, values := range original.Annotations {
		if !strings.HasPrefix(key, "cobra_annotation_") || key == cobra.BashCompOneRequiredFlag {
			flag.Annotations[key] = values
		}
	}
	if len(schema.Choices(original)) > 0 {
		return &flag
	}
	if list, ok := original.Value.(pflag.SliceValue); ok {
		flag.Value = anyList{anyValue{original.Value}, list}
	} else {
		flag.Value = anyValue{original.Value}
	}
	return &flag
}

type anyValue struct{ pflag.Value }

func (anyValue) Set(string) error { return nil }

type anyList struct {
	anyValue
	pflag.SliceValue
}
