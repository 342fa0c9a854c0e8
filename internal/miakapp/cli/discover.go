package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/flows"
	"github.com/bifold/bifold/internal/terminal"
)

type discoverOptions struct {
	flows, tab string
	limit      uint
	mermaid    bool
}

func newDiscoverCommand(*App) *cobra.Command {
	var opts discoverOptions
	cmd := &cobra.Command{
		Use:     "discover --flows PATH",
		Short:   "Take the inventory of a Node-RED export",
		Example: "  miakapp discover --flows ~/.node-red\n  miakapp discover --flows flows.json --mermaid --tab Heating",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runDiscover(cmd, opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.flows, "flows", "", "`path` of the export or of a Node-RED folder; in a shell, - is stdin")
	flags.UintVar(&opts.limit, "limit", 50, "`number` of items in each list, or 0 for all")
	flags.BoolVar(&opts.mermaid, "mermaid", false, "draw the flows as a Mermaid chart instead")
	flags.StringVar(&opts.tab, "tab", "", "`label` or ID of the one tab or subflow to draw")
	_ = cmd.MarkFlagRequired("flows") // It fails only for a flag that does not exist.
	return cmd
}

func runDiscover(cmd *cobra.Command, opts discoverOptions) error {
	if opts.tab != "" && !opts.mermaid {
		return failure.Usage.Errorf("Add --mermaid, or leave --tab out.", "--tab chooses what to draw")
	}
	export, err := openExport(cmd, opts.flows)
	if err != nil {
		return err
	}
	if opts.mermaid {
		diagram, err := export.Draw(opts.tab)
		if err != nil {
			return err
		}
		return emit(cmd, output{
			Fields:  diagram,
			Summary: fmt.Sprintf("A chart of %d of %s.", diagram.Nodes, terminal.Plural(diagram.NodesTotal, "node")),
			Text:    func(p *terminal.Printer) { p.Block("", diagram.Mermaid) },
		})
	}
	report := export.Report(int(min(opts.limit, flows.MaxValues)))
	return emit(cmd, output{Fields: report, Summary: discoverSummary(report), Text: func(p *terminal.Printer) { discoverText{p, report}.print() }})
}

func openExport(cmd *cobra.Command, path string) (*flows.Export, error) {
	if path != "-" {
		return flows.Open(path)
	}
	if bifold.FromContext(cmd.Context()) != nil {
		return nil, failure.Usage.Errorf("Pass the path of a file or folder.", "a tool has no standard input")
	}
	return flows.Read("standard input", cmd.InOrStdin())
}
