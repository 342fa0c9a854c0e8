package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/connect"
	"github.com/bifold/bifold/internal/ana/hook"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/terminal"
)

func newHookCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Give an agent context unasked, and keep the index fresh",
		Long: "Handle one hook event of Claude Code, read as JSON from standard input. Before an edit, it adds a\n" +
			"few lines about the file, if there is something worth saying. After an edit, and when a session\n" +
			"starts, it scans. It always exits 0, so it never blocks the agent.",
		Example: "  ana hook install claude-code\n  ana hook install git",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if terminal.IsTerminal(cmd.InOrStdin()) {
				return cmd.Help()
			}
			// After exit 0, Claude Code sends standard error to its debug log only.
			if err := hook.Handle(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout()); err != nil {
				terminal.NewPrinter(cmd.ErrOrStderr()).Linef("ana hook: %s", err.Error())
			}
			return nil
		},
	}
	cmd.AddCommand(
		newHookEditCommand(app, "install", "Add ana's hooks to this project, beside any that it has", hook.Install),
		newHookEditCommand(app, "remove", "Take ana's hooks out of this project", hook.Remove),
		newHookRefreshCommand(app),
	)
	return cmd
}

func newHookEditCommand(app *App, verb, short string, edit func(context.Context, *project.Root, string) ([]hook.Change, error)) *cobra.Command {
	return &cobra.Command{
		Use:       verb + " {claude-code | git}",
		Short:     short,
		Example:   "  ana hook " + verb + " claude-code\n  ana hook " + verb + " git",
		Args:      cobra.ExactArgs(1),
		ValidArgs: hook.Hosts,
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := app.Project(cmd)
			if err != nil {
				return err
			}
			changes, err := edit(cmd.Context(), root, args[0])
			if err != nil {
				return err
			}
			return app.Emit(cmd, output{
				Results: map[string]any{"changes": append([]hook.Change{}, changes...)},
				Text:    func(p *terminal.Printer) { printHookChanges(p, root, changes) },
			})
		},
	}
}

func newHookRefreshCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "refresh [PATH]",
		Short:   "Bring the index up to date in silence, changing no file that git tracks",
		Example: "  ana hook refresh",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := app.Project(cmd)
			if len(args) == 1 {
				root, err = project.At(args[0])
			}
			if err == nil {
				err = hook.Refresh(cmd.Context(), root)
			}
			if err != nil {
				return err
			}
			return app.Emit(cmd, output{Results: map[string]string{"root": root.Dir}, Text: func(*terminal.Printer) {}})
		},
	}
}

func printHookChanges(p *terminal.Printer, root *project.Root, changes []hook.Change) {
	if len(changes) == 0 {
		p.Linef("Nothing to change.")
	}
	for _, change := range changes {
		printSetupChange(p, root, change.Action, change.Path)
	}
}

// printSetupChange names a file from the root, if it is under it.
func printSetupChange(p *terminal.Printer, root *project.Root, action connect.Action, path string) {
	if name, err := filepath.Rel(root.Dir, path); err == nil && filepath.IsLocal(name) {
		path = filepath.ToSlash(name)
	}
	p.Linef("%-9s %s", terminal.Good(string(action)), path)
}
