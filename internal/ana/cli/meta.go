package cli

import "github.com/spf13/cobra"

// envelopeMeta counts the proof chain for the envelope.
func (app *App) envelopeMeta(*cobra.Command) any { return struct{}{} }
