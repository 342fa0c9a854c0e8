package cli_test

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/cli"
)

func TestRehearsalOnTheSandboxCommand(t *testing.T) {
	dir, project := filepath.Join(t.TempDir(), "sandbox"), t.TempDir()
	env := map[string]string{"MIAKAPP_CONFIG_DIR": filepath.Join(t.TempDir(), "config")}
	run := func(wantExit int, args ...string) (fields map[string]any) {
		t.Helper()
		app, out := cli.NewApp(), new(strings.Builder)
		app.Getenv = func(name string) string { return env[name] }
		exit := app.Main(t.Context(), append(args, "--json", "--project", project), strings.NewReader(""), out, out)
		if err := json.Unmarshal([]byte(out.String()), &fields); err != nil || exit != wantExit {
			t.Fatalf("%s exited %d with %s", args, exit, out)
		}
		return fields
	}
	run(1, "sandbox")
	run(2, "sandbox", "code", "--dir", dir)

	ctx, stop := context.WithCancel(t.Context())
	lines, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exited <- cli.NewApp().Main(ctx, []string{"sandbox", "--dir", dir, "--json"}, strings.NewReader(""), stdout, io.Discard)
	}()
	defer func() {
		if stop(); <-exited != 0 {
			t.Error("the sandbox did not stop cleanly")
		}
	}()
	var address struct {
		URL, Home, Key string
		CAFile         string `json:"ca_file"`
	}
	if err := json.NewDecoder(lines).Decode(&address); err != nil {
		t.Fatal(err)
	}
	run(1, "sandbox", "--dir", dir) // Its port is taken.

	env["MIAKAPP_ISSUER"], env["MIAKAPP_CA_FILE"], env["MIAKAPP_HOME_KEY"] = address.URL, address.CAFile, address.Key
	run(0, "init", "--home", address.Home, "--control-plane", address.URL)
	run(0, "sandbox", "quarantine", "--dir", dir, "--sha256", run(0, "check")["sha256"].(string))
	run(3, "publish")

	env["MIAKAPP_HOME_KEY"] = run(0, "sandbox", "key", "--dir", dir, "--scope", "push:send")["key"].(string)
	run(4, "status")

	delete(env, "MIAKAPP_HOME_KEY")
	paired := run(0, "pair", "--issuer", address.URL, "--code", run(0, "sandbox", "code", "--dir", dir)["code"].(string))
	run(0, "status")
	run(0, "sandbox", "revoke", "--dir", dir, "--key-id", paired["key_id"].(string))
	run(4, "status")
}
