package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/sandbox"
)

// newSandboxOwnerCommands do what takes a browser on the hosted service. They
// work on the sandbox's folder, whether or not it is being served.
func newSandboxOwnerCommands(opts *sandboxOptions) []*cobra.Command {
	code := &cobra.Command{
		Use:     "code",
		Short:   "Print a code for `miakapp pair`, good once for ten minutes",
		Example: "  miakapp sandbox code --dir ~/.miakapp-sandbox",
		Args:    cobra.NoArgs,
		RunE: asSandboxOwner(opts, func(plane *sandbox.Plane) (output, error) {
			code, err := plane.IssuePairingCode(opts.home)
			return output{Fields: map[string]string{"home": opts.home, "code": code}, Summary: code}, err
		}),
	}

	var scopes []string
	key := &cobra.Command{
		Use:     "key",
		Short:   "Print another Home Key",
		Example: "  miakapp sandbox key --dir ~/.miakapp-sandbox --scope push:send",
		Args:    cobra.NoArgs,
		RunE: asSandboxOwner(opts, func(plane *sandbox.Plane) (output, error) {
			key, err := plane.CreateKey(opts.home, "sandbox", scopes...)
			return output{Fields: map[string]string{"home": opts.home, "key": key, "key_id": sandbox.KeyID(key)}, Summary: key}, err
		}),
	}
	key.Flags().StringSliceVar(&scopes, "scope", nil, "`scope` to grant, of "+strings.Join(sandbox.Scopes(), ", ")+" (default all)")

	// These are flags, since one ID or digest in 64 starts with a dash.
	var keyID, digest string
	revoke := &cobra.Command{
		Use:     "revoke --key-id ID",
		Short:   "Refuse a Home Key from now on",
		Example: "  miakapp sandbox revoke --dir ~/.miakapp-sandbox --key-id \"$KEY_ID\"",
		Args:    cobra.NoArgs,
		RunE: asSandboxOwner(opts, func(plane *sandbox.Plane) (output, error) {
			return output{Fields: map[string]string{"key_id": keyID}, Summary: "Revoked the key " + keyID}, plane.RevokeKey(keyID)
		}),
	}
	revoke.Flags().StringVar(&keyID, "key-id", "", "the key's `ID`: its 22 characters after mhk1_")

	quarantine := &cobra.Command{
		Use:     "quarantine --sha256 DIGEST",
		Short:   "Refuse to activate an artifact from now on",
		Example: "  miakapp sandbox quarantine --dir ~/.miakapp-sandbox --sha256 \"$DIGEST\"",
		Args:    cobra.NoArgs,
		RunE: asSandboxOwner(opts, func(plane *sandbox.Plane) (output, error) {
			return output{Fields: map[string]string{"sha256": digest}, Summary: "Quarantined " + digest}, plane.Quarantine(digest)
		}),
	}
	quarantine.Flags().StringVar(&digest, "sha256", "", "the artifact's `digest`")

	return []*cobra.Command{code, key, revoke, quarantine}
}

func asSandboxOwner(opts *sandboxOptions, act func(*sandbox.Plane) (output, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		// Opening would make a new sandbox out of a mistyped folder.
		if _, err := os.Stat(filepath.Join(opts.dir, sandbox.DatabaseFile)); err != nil && opts.dir != "" {
			return failure.Project.Errorf("Pass the --dir that `miakapp sandbox` was started with.", "there is no sandbox in %s", opts.dir)
		}
		plane, err := openSandbox(*opts)
		if err != nil {
			return err
		}
		defer plane.Close()
		out, err := act(plane)
		if err != nil {
			return failure.Usage.Errorf("See `"+cmd.CommandPath()+" --help`.", "%w", err)
		}
		return emit(cmd, out)
	}
}
