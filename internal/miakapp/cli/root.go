// Package cli holds miakapp's commands and the MCP server that offers them.
package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/terminal"
	"github.com/bifold/bifold/internal/version"
)

var (
	commands []func(*App) *cobra.Command
	tools    []bifold.Tool
)

func register(command func(*App) *cobra.Command) { commands = append(commands, command) }

func registerTool(tool bifold.Tool) { tools = append(tools, tool) }

// App is what the commands of one process share. Tool calls use it concurrently.
type App struct {
	// Getenv reads the environment.
	Getenv func(string) string
	// Client tunes requests to a control plane.
	Client client.Options

	seen       seenDigests
	readTokens client.Tokens
}

// NewApp returns the App of a real process.
func NewApp() *App { return &App{Getenv: os.Getenv} }

// Main runs one command line and returns its exit status.
func (app *App) Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := app.Root()
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := bifold.Run(ctx, root, protectIdentifiers(root, args))
	if err == nil {
		return 0
	}
	failure := classify(bifold.AsError(err))
	report(stderr, failure, wantsJSON(args))
	return failure.ExitCode
}

// Root builds the command tree.
func (app *App) Root() *cobra.Command {
	root := &cobra.Command{
		Use:     "miakapp",
		Short:   "Check, publish and roll back the interface of a Miakapp home",
		Example: "  miakapp pair\n  miakapp init\n  miakapp publish --dry-run",
		Version: version.String(),
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.PersistentFlags().Bool("json", false, "print one line of JSON")
	root.PersistentFlags().String("project", "", "`folder` where the upward search for miakapp.yaml starts")
	for _, command := range commands {
		root.AddCommand(command(app))
	}
	root.AddCommand(newVersionCommand(), newMCPCommand(app))
	guard(root)
	return root
}

// Server declares miakapp's MCP server.
func (app *App) Server() *bifold.Server {
	return &bifold.Server{
		Root:     app.Root,
		Tools:    tools,
		Classify: classify,
		Withhold: map[string]string{"json": "a tool's result is always JSON"},
		Instructions: "These tools change what runs in someone's home. Call miakapp_check, then miakapp_publish with dry_run, " +
			"show the user the result, and publish only if they agree. After unknown_outcome, repeat the same call: it reconciles. " +
			"After conflict or declined, ask the user. No tool takes or returns a Home Key; the user runs `miakapp pair`.",
	}
}

func newMCPCommand(app *App) *cobra.Command {
	cmd := app.Server().Command()
	cmd.Example = "  miakapp mcp --project ~/home\n  miakapp mcp --read-only"
	// Ignoring --project would leave the tools working on some other home.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		flags := cmd.Flags()
		if !flags.Changed("project") {
			return nil
		}
		if flags.Changed("root") {
			return bifold.Usagef("Pass only one of them.", "--project and --root mean the same to mcp")
		}
		return flags.Set("root", cmd.Flag("project").Value.String())
	}
	return cmd
}

// withoutProject is the Withhold of a tool that reads no miakapp.yaml.
func withoutProject() map[string]string {
	return map[string]string{"project": "the command reads no project"}
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  miakapp version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return emit(cmd, output{
				Fields: map[string]string{"version": version.String()},
				Text:   func(p *terminal.Printer) { p.Linef("%s", version.String()) },
			})
		},
	}
}
