package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/miakapp/contexts"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/journal"
	"github.com/bifold/bifold/internal/miakapp/publish"
	"github.com/bifold/bifold/internal/miakapp/release"
	"github.com/bifold/bifold/internal/terminal"
)

type statusFields struct {
	homeFields
	Active     bool  `json:"active"`
	Generation int64 `json:"generation"`
	*release.Tuple
	URL      string   `json:"url,omitzero"`
	Warnings []string `json:"warnings"`
}

func newStatusCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show which release the home runs, and at which generation",
		Example: "  miakapp status",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return app.withRemote(cmd, func(home *remote) error {
				live, err := home.Pointer(cmd.Context())
				if err != nil {
					return err
				}
				if live == nil {
					return failure.Contract.Errorf("`miakapp history` shows what this machine published.", "this control plane is too old to say what a home runs")
				}
				fields := statusFields{homeFields: home.fields(), Generation: live.Generation, Warnings: app.unfinishedWork(home.Home, live)}
				summary := fmt.Sprintf("%s runs nothing yet (generation 0).", home.Home)
				var rows []row
				if pointer := live.Pointer; pointer != nil {
					fields.Active, fields.Tuple, fields.URL = true, &pointer.Tuple, pointer.URL
					summary = fmt.Sprintf("%s runs %q at generation %d.", home.Home, pointer.Release, live.Generation)
					rows = slices.Concat(tupleRows(pointer.Tuple), listRows("Permissions", pointer.Requires.Describe()), linkRows(fields.homeFields, pointer.URL))
				}
				return emit(cmd, output{Fields: fields, Summary: summary, Text: func(out *terminal.Printer) {
					out.Linef("%s", summary)
					printRows(out, rows...)
					printWarnings(out, fields.Warnings)
				}})
			})
		},
	}
	addContextFlag(cmd)
	return cmd
}

// unfinishedWork warns of an interrupted attempt. A bad journal is only a warning
// too, since status is how a person finds their way without it.
func (app *App) unfinishedWork(home ident.Home, live *client.PointerState) []string {
	j, err := app.loadJournal(home, journal.Read)
	if err != nil {
		return []string{err.Error()}
	}
	publish.Reconcile(j, live)
	attempt := j.Unfinished()
	if attempt == nil || attempt.ExpectedGeneration != live.Generation {
		return nil
	}
	return []string{fmt.Sprintf("a %s of %q from this machine has not finished; run it again to go on", attempt.Command, attempt.Release)}
}

func (app *App) loadJournal(home ident.Home, load func(string, ident.Home) (*journal.Journal, error)) (*journal.Journal, error) {
	dir, err := contexts.Dir(app.Getenv)
	if err != nil {
		return nil, err
	}
	return load(dir, home)
}
