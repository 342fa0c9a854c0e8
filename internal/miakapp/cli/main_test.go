package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bifold/bifold/internal/miakapp/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"miakapp": func() {
		os.Exit(cli.NewApp().Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) //nolint:forbidigo // this is the program's main
	}})
}

// TestScripts gives every scenario a control plane of its own at $MIAKAPP_ISSUER,
// which has the home my-home, a key to it in $KEY and a pairing code in $CODE.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			w := newWorld(t)
			env.Setenv("MIAKAPP_ISSUER", w.issuer)
			env.Setenv("MIAKAPP_CA_FILE", w.caFile)
			env.Setenv("MIAKAPP_CONFIG_DIR", filepath.Join(env.WorkDir, ".config"))
			env.Setenv("KEY", w.newKey())
			env.Setenv("CODE", w.newCode())
			return nil
		},
	})
}
