package cli

import (
	"context"
	"crypto/x509"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/miakapp/contexts"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/project"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	envCAFile      = "MIAKAPP_CA_FILE"
	maxCAFileBytes = 4 << 20
)

// remote is a project's home, signed in to.
type remote struct {
	*client.Session
	credential contexts.Credential
}

// homeFields is what every answer about the pointer says of the home and the key.
type homeFields struct {
	HomeID           string  `json:"home_id"`
	ControlPlane     string  `json:"control_plane"`
	HomeURL          *string `json:"home_url"`
	CredentialSource string  `json:"credential_source"`
	Context          *string `json:"context"`
}

func (r *remote) fields() homeFields {
	source := "context"
	if r.credential.Context == "" {
		source = "environment"
	}
	return homeFields{
		HomeID: r.Home.ID, ControlPlane: r.Home.Issuer, HomeURL: nullable(r.HomeURL(r.Home.ID)),
		CredentialSource: source, Context: nullable(r.credential.Context),
	}
}

func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func findProject(cmd *cobra.Command) (*project.Project, error) {
	return project.Find(cmd.Flag("project").Value.String())
}

func addContextFlag(cmd *cobra.Command) {
	cmd.Flags().String("context", "", "`name` of the stored Home Key to use")
}

func (app *App) chooseKey(cmd *cobra.Command, home ident.Home) (contexts.Credential, error) {
	return contexts.Choose(app.Getenv, cmd.Flag("context").Value.String(), home)
}

// withRemote signs in to the home of the command's project, for use to read from it.
func (app *App) withRemote(cmd *cobra.Command, use func(*remote) error) error {
	p, err := findProject(cmd)
	if err != nil {
		return err
	}
	credential, err := app.chooseKey(cmd, p.Home)
	if err != nil {
		return err
	}
	tokens := &app.readTokens
	if bifold.FromContext(cmd.Context()) == nil {
		tokens = new(client.Tokens)
	}
	home, err := app.signIn(cmd.Context(), p.Home, credential, tokens)
	if err != nil {
		return err
	}
	defer home.Close()
	return use(home)
}

func (app *App) signIn(ctx context.Context, home ident.Home, credential contexts.Credential, tokens *client.Tokens) (*remote, error) {
	plane, err := app.reach(ctx, home.Issuer)
	if err != nil {
		return nil, err
	}
	session, err := tokens.SignIn(ctx, plane, home.ID, credential.Key)
	if err != nil {
		plane.Close()
		return nil, err
	}
	return &remote{Session: session, credential: credential}, nil
}

// reach reads an issuer's discovery document. A CA file replaces the system's
// authorities, so that a shell set up for a sandbox cannot reach a real home.
func (app *App) reach(ctx context.Context, issuer string) (*client.Client, error) {
	options := app.Client
	if path := app.Getenv(envCAFile); path != "" {
		options.RootCAs = x509.NewCertPool()
		pem, err := safefile.Read(path, maxCAFileBytes)
		if err == nil && !options.RootCAs.AppendCertsFromPEM(safefile.Text(pem)) {
			err = errors.New("it holds no PEM certificate")
		}
		if err != nil {
			return nil, failure.Usage.Errorf("Set it to the ca_file that `miakapp sandbox` prints, or unset it.", "cannot use %s: %w", envCAFile, err)
		}
	}
	return client.Discover(ctx, issuer, options)
}

// checkValue turns the refusal of an argument into a usage failure.
func checkValue(cmd *cobra.Command, name, value string, check func(string) error) error {
	if err := check(value); err != nil {
		return failure.Usage.Errorf("See `"+cmd.CommandPath()+" --help`.", "%s %q: %w", name, value, err)
	}
	return nil
}

// checkFlag is checkValue for a flag, if it was given.
func checkFlag(cmd *cobra.Command, name string, check func(string) error) error {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	return checkValue(cmd, "--"+name, cmd.Flag(name).Value.String(), check)
}
