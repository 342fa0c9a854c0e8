package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/contexts"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/project"
	"github.com/bifold/bifold/internal/terminal"
)

type initFields struct {
	Project      string   `json:"project"`
	Schema       string   `json:"schema"`
	HomeID       string   `json:"home_id"`
	ControlPlane string   `json:"control_plane"`
	Context      *string  `json:"context"`
	Artifact     string   `json:"artifact"`
	Release      string   `json:"release"`
	Starter      *string  `json:"starter"`
	Files        []string `json:"files"`
}

func newInitCommand(app *App) *cobra.Command {
	var draft project.Draft
	var contextName string
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Create a project that passes check; never overwrites",
		Example: "  miakapp init --starter app\n  miakapp init --home my-home --control-plane https://control.example",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			used, err := app.completeHome(&draft.Home, contextName)
			if err != nil {
				return err
			}
			draft.Dir = cmd.Flag("project").Value.String()
			p, files, err := project.Create(draft)
			if err != nil {
				return err
			}
			summary := fmt.Sprintf("Created a project for %s.", p.Home)
			return emit(cmd, output{
				Fields: initFields{
					Project: p.File(), Schema: project.Schema, HomeID: p.Home.ID, ControlPlane: p.Home.Issuer, Context: nullable(used),
					Artifact: p.Artifact, Release: p.Release, Starter: nullable(draft.Starter), Files: files,
				},
				Summary: summary,
				Text: func(out *terminal.Printer) {
					out.Linef("%s", terminal.Good(summary))
					printRows(out, append([]row{{"Folder", p.Dir}}, listRows("Files", files)...)...)
					out.Linef("Build your app to %s, then run `miakapp publish --dry-run`.", p.Artifact)
				},
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Home.ID, "home", "", "the home's `ID` (default: the context's)")
	flags.StringVar(&draft.Home.Issuer, "control-plane", "", "the control plane's `URL` (default: the context's)")
	flags.StringVar(&draft.Artifact, "artifact", "dist/app.js", "`path` of the built script, inside the project")
	flags.StringVar(&draft.Release, "release", "0.1.0", "`name` of the first release")
	flags.StringVar(&draft.Starter, "starter", "", "add a Bun and TypeScript skeleton of this `kind`: app")
	flags.StringVar(&contextName, "context", "", "`name` of the context whose home this is (default: the current one)")
	bifold.Choices(cmd, "starter", project.StarterApp)
	return cmd
}

// completeHome fills in what the flags left out, and returns the name of the
// context that it used, if any.
func (app *App) completeHome(home *ident.Home, name string) (string, error) {
	name = cmp.Or(name, app.Getenv(contexts.EnvContext))
	named := name != ""
	if !named {
		home.Issuer = cmp.Or(home.Issuer, strings.TrimSuffix(app.Getenv(contexts.EnvIssuer), "/"))
		if home.ID != "" && home.Issuer != "" {
			return "", nil
		}
	}
	store, err := contexts.Load(app.Getenv)
	if err != nil {
		return "", err
	}
	stored, err := store.Get(cmp.Or(name, store.Current))
	completed := ident.Home{ID: cmp.Or(home.ID, stored.ID), Issuer: cmp.Or(home.Issuer, stored.Issuer)}
	switch {
	case err == nil && completed == stored.Home:
		*home = completed
		return cmp.Or(name, store.Current), nil
	case !named:
		return "", failure.Usage.Errorf("Pass both --home and --control-plane, or run `miakapp pair` first.", "init does not know which home this is for")
	case err != nil:
		return "", err
	}
	return "", failure.Usage.Errorf("Leave out --home and --control-plane, or name another context.",
		"the context %q is for %s, not for %s", name, stored.Home, completed)
}
