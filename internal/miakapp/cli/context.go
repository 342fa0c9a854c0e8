package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/contexts"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/terminal"
)

type contextFields struct {
	Name string `json:"name"`
	contexts.Context
	Current    bool   `json:"current"`
	Credential string `json:"credential"`
}

func describeContext(store *contexts.Store, name string) (contextFields, error) {
	stored, err := store.Get(name)
	return contextFields{Name: name, Context: stored, Current: name == store.Current, Credential: store.CredentialState(name)}, err
}

func newContextCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "context",
		Short:   "Manage the Home Keys that pair stored",
		Example: "  miakapp context list",
		Args:    cobra.NoArgs,
		RunE:    app.listContexts,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the paired homes; never shows a key",
		Example: "  miakapp context list", Args: cobra.NoArgs, RunE: app.listContexts,
	}, &cobra.Command{
		Use: "show [NAME]", Short: "Show one context; never shows its key",
		Example: "  miakapp context show my-home", Args: cobra.MaximumNArgs(1), RunE: app.showContext,
	}, &cobra.Command{
		Use: "use NAME", Short: "Make a context the current one",
		Example: "  miakapp context use my-home", Args: cobra.ExactArgs(1), RunE: app.useContext,
	}, &cobra.Command{
		Use: "remove NAME", Short: "Delete a context and its key from this machine; does not revoke the key",
		Example: "  miakapp context remove my-home", Args: cobra.ExactArgs(1), RunE: app.removeContext,
	})
	return cmd
}

func (app *App) listContexts(cmd *cobra.Command, _ []string) error {
	store, err := contexts.Load(app.Getenv)
	if err != nil {
		return err
	}
	var all []contextFields
	for _, name := range store.Names() {
		described, err := describeContext(store, name)
		if err != nil {
			return err
		}
		all = append(all, described)
	}
	summary := fmt.Sprintf("%s has %s.", store.Dir, terminal.Plural(len(all), "context"))
	return emit(cmd, output{
		Fields:  map[string]any{"config_directory": store.Dir, "current_context": nullable(store.Current), "contexts": all},
		Summary: summary,
		Text: func(out *terminal.Printer) {
			out.Linef("%s", summary)
			for _, c := range all {
				mark := " "
				if c.Current {
					mark = "*"
				}
				out.Linef("%s %-20s %s (key %s)", mark, terminal.Strong(c.Name), c.Home, c.Credential)
			}
		},
	})
}

func (app *App) showContext(cmd *cobra.Command, args []string) error {
	store, err := contexts.Load(app.Getenv)
	if err != nil {
		return err
	}
	name := store.Current
	if len(args) > 0 {
		name = args[0]
	} else if name == "" {
		return failure.Usage.Errorf("Name one from `miakapp context list`, or run `miakapp pair`.", "there is no current context")
	}
	c, err := describeContext(store, name)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("The context %q is for %s.", name, c.Home)
	return emit(cmd, output{Fields: c, Summary: summary, Text: func(out *terminal.Printer) {
		out.Linef("%s", summary)
		printRows(out, row{"Key", c.KeyID + " (" + c.Credential + ")"}, row{"Label", c.Label}, row{"Created", c.CreatedAt}, row{"Current", fmt.Sprint(c.Current)})
	}})
}

// changeContext applies change to the store if it has the context, which it
// returns as it was before.
func (app *App) changeContext(cmd *cobra.Command, name string, change func(*contexts.Store)) (before contextFields, err error) {
	err = contexts.Update(cmd.Context(), app.Getenv, func(store *contexts.Store) error {
		if before, err = describeContext(store, name); err == nil {
			change(store)
		}
		return err
	})
	return before, err
}

func (app *App) useContext(cmd *cobra.Command, args []string) error {
	c, err := app.changeContext(cmd, args[0], func(store *contexts.Store) { store.Current = args[0] })
	if err != nil {
		return err
	}
	return emit(cmd, output{
		Fields:  map[string]any{"current_context": c.Name, "home_id": c.ID, "issuer": c.Issuer},
		Summary: fmt.Sprintf("The current context is %q, for %s.", c.Name, c.Home),
	})
}

func (app *App) removeContext(cmd *cobra.Command, args []string) error {
	c, err := app.changeContext(cmd, args[0], func(store *contexts.Store) { store.Remove(args[0]) })
	if err != nil {
		return err
	}
	return emit(cmd, output{
		Fields:  map[string]any{"removed": c.Name, "home_id": c.ID, "key_id": c.KeyID, "was_current": c.Current, "revoked": false},
		Summary: fmt.Sprintf("Removed the context %q. Its key %s stays valid until the home's owner revokes it.", c.Name, c.KeyID),
	})
}
