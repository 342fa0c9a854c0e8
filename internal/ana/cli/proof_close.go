package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/proof/record"
	"github.com/bifold/bifold/internal/terminal"
)

func newProofCloseCommand(app *App) *cobra.Command {
	var request record.Closing
	cmd := &cobra.Command{
		Use:               "close ID... --reason TEXT",
		Short:             "Close findings that are fixed or no longer matter",
		Long:              "Close findings, and seal a record of why. Nothing is committed or pushed.",
		Example:           `  ana proof close empty-names-C1 --reason "Names are now counted in characters"`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: app.completeFinding,
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.By != record.ByHuman && request.By != record.ByAgent {
				return bifold.Usagef("Give human or agent.", "--by cannot be %.50q", request.By)
			}
			root, err := app.Project(cmd)
			if err != nil {
				return err
			}
			request.IDs = args
			closure, err := record.Close(cmd.Context(), root, request)
			if err != nil {
				return err
			}
			return app.Emit(cmd, output{Results: closureResults(request, closure), Text: func(p *terminal.Printer) { printClosure(p, closure, request.DryRun) }})
		},
	}
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why they are closed (required)")
	cmd.Flags().StringVar(&request.By, "by", record.ByHuman, "who closes them: human or agent")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be closed, and change nothing")
	bifold.Choices(cmd, "by", record.ByHuman, record.ByAgent)
	bindSigningKey(cmd, &request.SigningKey)
	return cmd
}

// closureResults has Anatomia's two shapes: one for a single finding, and one for the rest.
func closureResults(request record.Closing, closure *record.Closure) map[string]any {
	stored := func(finding *proof.Finding, keys ...string) map[string]any {
		fields := map[string]any{}
		for _, key := range append(keys, "id", "category", "summary", "file") {
			fields[key] = finding.JSON.Get(key).Value()
		}
		return fields
	}
	if len(request.IDs) == 1 && !request.DryRun {
		finding := closure.Closed[0]
		fields := stored(finding, "severity")
		fields["entry_slug"], fields["entry_feature"] = finding.Entry.Slug, finding.Entry.Feature
		return map[string]any{"finding": fields, "previous_status": finding.Status, "new_status": proof.Closed, "reason": request.Reason, "closed_by": request.By}
	}
	var closed []map[string]any
	for _, finding := range closure.Closed {
		fields := stored(finding)
		fields["previous_status"] = finding.Status
		closed = append(closed, fields)
	}
	return map[string]any{"reason": request.Reason, "closed": closed, "skipped": closure.Skipped, "dry_run": request.DryRun}
}

func (app *App) completeFinding(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if _, chain, err := app.proofChain(cmd); err == nil {
		for _, entry := range chain.Entries {
			for _, finding := range entry.Findings {
				if finding.Status != proof.Closed && !slices.Contains(args, finding.ID) {
					ids = appendCompletion(ids, typed, finding.ID, finding.Summary)
				}
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
