package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/terminal"
)

type historyFields struct {
	HomeID        string             `json:"home_id"`
	ControlPlane  string             `json:"control_plane"`
	Journal       string             `json:"journal"`
	AttemptsTotal int                `json:"attempts_total"`
	Attempts      []*journal.Attempt `json:"attempts"`
}

func newHistoryCommand(app *App) *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:     "history",
		Short:   "List what this machine published to the home, from its journal",
		Example: "  miakapp history --limit 5",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := findProject(cmd)
			if err != nil {
				return err
			}
			j, err := app.loadJournal(p.Home, journal.Read)
			if err != nil {
				return err
			}
			attempts := slices.Clone(j.Attempts)
			slices.Reverse(attempts)
			if limit > 0 && limit < uint(len(attempts)) {
				attempts = attempts[:limit]
			}
			summary := fmt.Sprintf("This machine's journal for %s has %s.", p.Home, terminal.Plural(len(j.Attempts), "attempt"))
			return emit(cmd, output{
				Fields:  historyFields{p.Home.ID, p.Home.Issuer, j.Path(), len(j.Attempts), attempts},
				Summary: summary,
				Text: func(out *terminal.Printer) {
					out.Linef("%s", summary)
					for _, attempt := range attempts {
						printAttempt(out, attempt)
					}
					if more := len(j.Attempts) - len(attempts); more > 0 {
						out.Linef("and %d more; --limit 0 shows all", more)
					}
				},
			})
		},
	}
	cmd.Flags().UintVar(&limit, "limit", 10, "how many attempts to list; 0 for all")
	return cmd
}

func printAttempt(out *terminal.Printer, a *journal.Attempt) {
	style := terminal.Warn
	switch a.State {
	case journal.Activated:
		style = terminal.Good
	case journal.Failed:
		style = terminal.Bad
	}
	out.Linef("%s  %-8s  %-9s  %d -> %d  %s  %q", a.StartedAt.Format(time.RFC3339), a.Command, style(string(a.State)),
		a.ExpectedGeneration, a.Generation, a.SHA256, a.Release)
	if a.State == journal.Activated {
		return
	}
	if len(a.Steps) > 0 {
		printRows(out, row{"Last step", a.Steps[len(a.Steps)-1].Name})
	}
	for _, detail := range []row{{"Upload", a.UploadID}, {"Reason", a.Reason}} {
		if detail.value != "" {
			printRows(out, detail)
		}
	}
}
