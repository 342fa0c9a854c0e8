package bifold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/argv"
	"github.com/bifold/bifold/internal/schema"
	"github.com/bifold/bifold/internal/terminal"
)

// Tool opts one command in. Its arguments are the command's flags, named with
// "_" for "-", and the positionals in Args.
type Tool struct {
	// Command is the path below the root, such as "proof show".
	Command string
	// Name defaults to Command, with "_" for each space and "-".
	Name string
	// Description defaults to the command's Short. Say when to call the tool.
	Description string
	// Args declares the positionals, in order, since Cobra does not name them.
	Args []Arg
	// Preset holds flags, each as "--name=value" or "--name", that precede the
	// call's own. A call can override one unless it is also withheld.
	Preset []string
	// Withhold maps a flag that must not be offered, or a pattern such as
	// "helm-*", to the reason why.
	Withhold map[string]string

	// ReadOnly says that the command changes nothing.
	ReadOnly bool
	// Destructive says that it may replace or remove what exists.
	Destructive bool
	// Idempotent says that repeating a call has no further effect.
	Idempotent bool
	// OpenWorld says that it reaches beyond this machine.
	OpenWorld bool

	// Confirm makes a call fail unless it has confirm: true. Where the client
	// can ask the person, they are shown the command line and must agree too.
	Confirm bool
	// AsksApproval says that the command calls [Call.Approve] with its own
	// account of what will happen, in place of the command line.
	AsksApproval bool
}

// Arg is a positional argument.
type Arg struct {
	Name     string
	Help     string
	Optional bool
	// Repeated makes it a list. Only the last can be.
	Repeated bool
	// Example is a valid value, for an argument whose form the command checks.
	Example string
}

// Choices declares the values that a flag of cmd accepts, for the tool's schema
// and for shell completion. It panics if cmd has no such flag.
func Choices(cmd *cobra.Command, flag string, values ...string) {
	declared := cmd.Flag(flag)
	if declared == nil {
		panic(fmt.Sprintf("bifold: %q has no flag --%s", cmd.Name(), flag))
	}
	schema.SetChoices(declared, values)
	// Cobra keeps every completion function in a global map, so registering one
	// for each call's fresh tree would leak. Only a completing process needs it.
	if slices.Contains(os.Args, cobra.ShellCompRequestCmd) || slices.Contains(os.Args, cobra.ShellCompNoDescRequestCmd) {
		complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails only when the flag already has one
	}
}

// boundTool is a Tool that has been checked against the command tree.
type boundTool struct {
	Tool
	line argv.Line
	// commandPath is what a person types before the flags, program included.
	commandPath string
	// inherited is the part of the presets that the server was started with.
	inherited []string
}

// bind presets each of the inherited flags that the command accepts and the tool leaves open.
func (s *Server) bind(tool Tool, inherited []string) (*boundTool, error) {
	path := strings.Fields(tool.Command)
	cmd, rest, err := s.Root().Find(path)
	switch {
	case err != nil || len(rest) > 0 || !cmd.Runnable():
		return nil, errors.New("there is no such command to run")
	case cmd.DisableFlagParsing:
		return nil, errors.New("it parses its own flags, so a value could be taken for one")
	case tool.ReadOnly && tool.Destructive:
		return nil, errors.New("it cannot be both ReadOnly and Destructive")
	case tool.AsksApproval && s.ChildProcess:
		return nil, errors.New("a child process cannot ask for approval; use Confirm alone")
	}
	inherited = slices.DeleteFunc(slices.Clone(inherited), func(flag string) bool {
		name := argv.FlagName(flag)
		return cmd.InheritedFlags().Lookup(name) == nil && cmd.PersistentFlags().Lookup(name) == nil ||
			slices.ContainsFunc(tool.Preset, func(preset string) bool { return argv.FlagName(preset) == name })
	})
	tool.Preset = slices.Concat(inherited, tool.Preset)
	if err := cmd.ParseFlags(tool.Preset); err != nil {
		return nil, fmt.Errorf("its preset is refused: %w", err)
	}
	tool.Name = cmp.Or(tool.Name, argv.ArgumentName(strings.Join(path, "_")), argv.ArgumentName(cmd.Name()))
	tool.Description = cmp.Or(tool.Description, cmd.Short)

	withheld := slices.Concat(slices.Collect(maps.Keys(s.Withhold)), slices.Collect(maps.Keys(tool.Withhold)))
	params := schema.Flags(cmd, withheld)
	for _, arg := range tool.Args {
		params = append(params, argv.Param{
			Name: arg.Name, Help: arg.Help, Type: argv.String,
			Required: !arg.Optional, List: arg.Repeated, Example: arg.Example,
		})
	}
	line := argv.Line{Path: path, Preset: tool.Preset, Params: params, Confirm: tool.Confirm}
	return &boundTool{Tool: tool, line: line, commandPath: cmd.CommandPath(), inherited: inherited}, line.Validate()
}

func (t *boundTool) describe() *mcp.Tool {
	return &mcp.Tool{
		Name:        t.Name,
		Description: t.Description,
		InputSchema: schema.Input(t.line),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    t.ReadOnly,
			DestructiveHint: &t.Destructive,
			IdempotentHint:  t.Idempotent,
			OpenWorldHint:   &t.OpenWorld,
		},
	}
}

// show gives args as a person would type them. A withheld flag that the server
// was started with may hold a secret, so the client does not get its value.
func (t *boundTool) show(args []string) string {
	program, _, _ := strings.Cut(t.commandPath, " ")
	shown := []string{program}
	for i, arg := range args {
		name := argv.FlagName(arg)
		offered := slices.ContainsFunc(t.line.Params, func(param argv.Param) bool { return param.Flag == name })
		if !offered && slices.Contains(t.inherited, arg) && !slices.Contains(args[:i], "--") {
			arg = "--" + name + "=..."
		}
		shown = append(shown, arg)
	}
	return terminal.Clean(shellescape.QuoteCommand(shown))
}

// checkTarget makes sure that Cobra would run the tool's own command for args.
func (t *boundTool) checkTarget(root *cobra.Command, args []string) error {
	find := root.Find
	if root.TraverseChildren {
		find = root.Traverse
	}
	if target, _, err := find(args); err == nil && target.CommandPath() != t.commandPath {
		return Usagef("Pass values that are not the names of subcommands.",
			"these arguments would run `%s`, not `%s`", target.CommandPath(), t.commandPath)
	}
	return nil
}
