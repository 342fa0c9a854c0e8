package cli

import (
	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/ana/proof"
)

// envelopeMeta counts the proof chain for the envelope. As in Anatomia, a chain
// that cannot be read counts as zeros: the command that needed it says why.
func (app *App) envelopeMeta(cmd *cobra.Command) proof.Meta {
	_, chain, err := app.proofChain(cmd)
	if err != nil {
		return proof.Meta{}
	}
	return chain.Meta()
}
