package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/project"
	"github.com/bifold/bifold/internal/terminal"
)

type checkFields struct {
	HomeID       string `json:"home_id"`
	ControlPlane string `json:"control_plane"`
	project.Build
	Warnings []string `json:"warnings"`
}

func newCheckCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		Short:   "Verify the project and its artifact, offline",
		Example: "  miakapp check\n  miakapp check --project ~/home --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := findProject(cmd)
			if err != nil {
				return err
			}
			build, err := p.Check()
			if err != nil {
				return err
			}
			app.seen.note(cmd.Context(), p, build.SHA256)
			summary := fmt.Sprintf("Release %q passes the checks for %s.", build.Release, p.Home)
			return emit(cmd, output{
				Fields:  checkFields{p.Home.ID, p.Home.Issuer, *build, p.Warnings},
				Summary: summary,
				Text: func(out *terminal.Printer) {
					out.Linef("%s", terminal.Good(summary))
					printRows(out, row{"Artifact", fmt.Sprintf("%s (%s)", build.Path, terminal.Plural(build.Tokens, "token"))})
					printRows(out, tupleRows(build.Tuple)...)
					printRows(out, listRows("Permissions", build.Requires.Describe())...)
					printWarnings(out, p.Warnings)
				},
			})
		},
	}
}
