package sandbox_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/miakapp/sandbox"
)

// testdata/v1 was written by the first release and must never be regenerated.
// It holds two releases, a rollback, a quarantined digest, an upload that was
// delivered and not finalized, and a pairing code.
func TestADatabaseOfTheFirstSchemaStillWorks(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, dir, sandbox.Options{})
	if state := r.get(home + "/component-pointer").Body.String(); !strings.Contains(state, `"generation":3`) || !strings.Contains(state, `"release":"1.0"`) {
		t.Errorf("the pointer is %s", state)
	}
	if served := r.send(http.MethodGet, "/v1/components/"+digestOf(second)+".js", "", ""); served.Body.String() != second {
		t.Errorf("served %q", served.Body)
	}
	r.activate(second, 3, 4).is("403 digest_quarantined")
	r.post(home+"/component-uploads/Kxek_6gtayww5mj5lPTvLA:finalize", "{}").is("200")
	r.activate("show(3)", 3, 4).is("200")
	r.redeem("MIAK-RNA07-A46DA-79YCP-Y4SQS-GQ9AE").is("200")
}

func TestADatabaseThatIsNotOursIsRefused(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, sandbox.DatabaseFile)
	db := must(sql.Open("sqlite", path))
	must(db.Exec("PRAGMA user_version = 99"))
	db.Close()
	if _, err := sandbox.Open(dir, sandbox.Options{}); err == nil || !strings.Contains(err.Error(), "schema version 99") {
		t.Errorf("a newer schema gave %v", err)
	}
	notes := strings.Repeat("notes\n", 200)
	if err := os.WriteFile(path, []byte(notes), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := sandbox.Open(dir, sandbox.Options{}); err == nil || string(must(os.ReadFile(path))) != notes {
		t.Errorf("a text file gave %v", err)
	}
}

// serveOnce runs a sandbox, fetches discovery over TLS, and returns what a user copies.
func serveOnce(t *testing.T, dir string, now time.Time) [3]string {
	plane := must(sandbox.Open(dir, sandbox.Options{Now: func() time.Time { return now }}))
	defer plane.Close()
	listener := must(plane.Listen(0))
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- plane.Serve(ctx, listener) }()

	authority, roots := must(os.ReadFile(plane.CAFile())), x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, Time: func() time.Time { return now }}}}
	if response, err := client.Get(plane.Issuer() + "/.well-known/miakapp-control-plane"); err != nil {
		t.Error(err)
	} else if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Error(response.Status)
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
	return [3]string{plane.Issuer(), must(plane.StartKey("my-home")), string(authority)}
}

func TestARestartKeepsTheAddressKeyAndAuthority(t *testing.T) {
	dir, now := filepath.Join(t.TempDir(), "bac à sable #1 100%"), time.Now()
	before := serveOnce(t, dir, now)
	if after := serveOnce(t, dir, now); after != before || !strings.HasPrefix(before[0], "https://127.0.0.1:") {
		t.Errorf("got %q, then %q", before, after)
	}
	if later := serveOnce(t, dir, now.AddDate(3, 0, 0)); later[2] == before[2] {
		t.Error("an expired certificate was kept")
	}
}
