package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bifold/bifold/internal/miakapp/ident"
)

// guard makes cmd and its subcommands strict about the values of flags.
func guard(cmd *cobra.Command) {
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			if _, isList := flag.Value.(pflag.SliceValue); !isList {
				flag.Value = &strictValue{Value: flag.Value, flag: flag}
			}
		})
	}
	for _, sub := range cmd.Commands() {
		guard(sub)
	}
}

// strictValue refuses what an unset shell variable or a slip leaves behind. With
// pflag's own rules, `--release $EMPTY --dry-run` would publish for real, and
// `--expect-sha256 "$EMPTY"` would expect nothing.
type strictValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v *strictValue) Set(text string) error {
	switch {
	case v.flag.Changed:
		return errors.New("the flag is given twice")
	case text == "":
		return errors.New("the value is empty")
	case looksLikeFlag(text) && !isIdentifier(text):
		return errors.New("the value is missing, or starts with a dash")
	}
	return v.Value.Set(text)
}

func looksLikeFlag(text string) bool { return text == "-h" || strings.HasPrefix(text, "--") }

func isIdentifier(text string) bool {
	return ident.CheckDigest(text) == nil || ident.CheckID(text) == nil
}

// protectIdentifiers moves a positional behind "--": one digest or
// upload ID in 64 starts with a dash, and is no flag.
func protectIdentifiers(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || !slices.Contains([]string{"release", "upload"}, cmd.Name()) || slices.Contains(args, "--") {
		return args
	}
	at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && isIdentifier(arg) })
	if at < 0 {
		return args
	}
	return slices.Concat(args[:at], args[at+1:], []string{"--", args[at]})
}
