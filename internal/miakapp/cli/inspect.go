package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/release"
	"github.com/bifold/bifold/internal/terminal"
)

func newReleaseCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "release SHA256",
		Short:   "Show the release that has a digest",
		Example: "  miakapp release 47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkValue(cmd, "the digest", args[0], ident.CheckDigest); err != nil {
				return err
			}
			return app.withRemote(cmd, func(home *remote) error {
				record, err := home.RequireRelease(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				record.Schema = ""
				return emit(cmd, tupleOutput(record, record.Tuple, fmt.Sprintf("Release %q was finalized at %s.", record.Release, record.FinalizedAt)))
			})
		},
	}
	addContextFlag(cmd)
	return cmd
}

func newUploadCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "upload UPLOAD_ID",
		Short:   "Show how far an upload came; uploads nothing",
		Example: "  miakapp upload 1B2M2Y8AsgTpgAmY7PhCfg",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkValue(cmd, "the upload ID", args[0], ident.CheckID); err != nil {
				return err
			}
			return app.withRemote(cmd, func(home *remote) error {
				upload, err := home.Upload(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				if upload == nil {
					return failure.Artifact.Errorf("`miakapp history` has the IDs of this machine's uploads.", "%s has no upload %s", home.Home.ID, args[0])
				}
				upload.Schema = ""
				return emit(cmd, tupleOutput(upload, upload.Tuple, fmt.Sprintf("Upload %s has the status %s.", upload.UploadID, upload.Status)))
			})
		},
	}
	addContextFlag(cmd)
	return cmd
}

func tupleOutput(fields any, tuple release.Tuple, summary string) output {
	return output{Fields: fields, Summary: summary, Text: func(out *terminal.Printer) {
		out.Linef("%s", summary)
		printRows(out, slices.Concat(tupleRows(tuple), listRows("Permissions", tuple.Requires.Describe()))...)
	}}
}
