package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scan"
	"github.com/bifold/bifold/internal/terminal"
)

func init() { register(newScanCommand) }

type scanOptions struct {
	save, watch, quiet bool
}

func newScanCommand(app *App) *cobra.Command {
	var opts scanOptions
	cmd := &cobra.Command{
		Use:   "scan [PATH]",
		Short: "Read a repository's graph, history, stack and house style",
		Long: "Read a repository's import graph, history, stack and house style.\n\n" +
			"With --save, the result is stored under .ana/ for the other commands to answer from, and the\n" +
			"next scan reads only changed files and new commits. PATH is scanned as a project of its own;\n" +
			"without it, the project around the working folder is.",
		Example: "  ana scan --save\n  ana scan --watch\n  ana scan ../other --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := app.Project(cmd)
			if len(args) == 1 {
				root, err = project.At(args[0])
			}
			if err != nil {
				return err
			}
			return runScan(cmd, app, root, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.save, "save", false, "write .ana/scan.json and the index")
	cmd.Flags().BoolVarP(&opts.quiet, "quiet", "q", false, "print only warnings")
	return cmd
}

func runScan(cmd *cobra.Command, app *App, root *project.Root, opts scanOptions) error {
	var run func(context.Context, *project.Root, scan.Options) (*scan.Result, error) = scan.Run
	if opts.save {
		run = scan.Save
	}
	started := time.Now()
	result, err := run(cmd.Context(), root, scan.Options{})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		terminal.NewPrinter(cmd.ErrOrStderr()).Linef("%s %s", terminal.Warn("warning:"), warning)
	}
	if app.JSON {
		data, err := result.JSON(root)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", data)
		}
		return err
	}
	if !opts.quiet {
		x := result.Index
		terminal.NewPrinter(cmd.OutOrStdout()).Linef("%d files, %d imports, %d commits in %s", x.Len(), x.NumEdges(), x.NumCommits(), time.Since(started).Round(time.Millisecond))
	}
	return nil
}
