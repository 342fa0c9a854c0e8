package cli

import (
	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof/record"
	"github.com/bifold/bifold/internal/terminal"
)

func newProofCheckCommand(app *App) *cobra.Command {
	var trust record.Trust
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check every seal and signature in the chain",
		Long: "Name each record that was edited, has lost a parent, or was signed by a key that is not allowed,\n" +
			"and exit with status 1 if there is one. It runs none of the proofs' commands: recheck does that.",
		Example: "  ana proof check\n  ana proof check --allowed-signers ~/.ssh/allowed_signers --require-signed",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := app.Project(cmd)
			if err != nil {
				return err
			}
			checked, err := record.Check(cmd.Context(), root, trust)
			if err != nil {
				return err
			}
			return app.Emit(cmd, output{Results: checked, Exit: exitUnless(checked.OK), Text: func(p *terminal.Printer) { printChecked(p, checked) }})
		},
	}
	cmd.Flags().StringVar(&trust.AllowedSigners, "allowed-signers", "", "ssh-keygen's `file` of trusted keys (default: "+record.SignersFile+", if it exists)")
	cmd.Flags().BoolVar(&trust.RequireSigned, "require-signed", false, "also fail for a sealed record that has no signature")
	return cmd
}

func newProofMergeCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "merge [BASE OURS THEIRS]",
		Short: "Merge two versions of the chain, keeping the records of both",
		Long: "With no arguments, resolve a conflict that git left in " + project.ChainFile + ".\n" +
			"With three files, act as a git merge driver and leave the result in OURS. To set that up:\n\n" +
			"  echo '" + project.ChainFile + " merge=ana-proof' >> .gitattributes\n" +
			"  git config merge.ana-proof.driver 'ana proof merge %O %A %B'",
		Example: "  ana proof merge && git add " + project.ChainFile,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 0 && len(args) != 3 {
				return bifold.Usagef("Give no file, or BASE, OURS and THEIRS.", "a merge cannot take %s", terminal.Plural(len(args), "file"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			merged, err := app.mergeChains(cmd, args)
			if err != nil {
				return err
			}
			return app.Emit(cmd, output{Results: merged, Text: func(p *terminal.Printer) { printMerged(p, merged, len(args) == 0) }})
		},
	}
}

func (app *App) mergeChains(cmd *cobra.Command, files []string) (*record.Merged, error) {
	if len(files) > 0 {
		return record.MergeFiles(files[0], files[1], files[2])
	}
	root, err := app.Project(cmd)
	if err != nil {
		return nil, err
	}
	return record.Resolve(cmd.Context(), root)
}
