package cli_test

import (
	"bytes"
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/cli"
	"github.com/bifold/bifold/internal/miakapp/sandbox"
	"github.com/bifold/bifold/internal/testkit"
)

// world is a sandbox behind a proxy that records requests and can spoil them.
type world struct {
	t              *testing.T
	plane          *sandbox.Plane
	issuer, caFile string
	home           string

	mu       sync.Mutex
	requests []string
	spoil    func(step string, index int) fault
}

func newWorld(t *testing.T, options ...func(*sandbox.Options)) *world {
	t.Helper()
	w := &world{t: t, home: "my-home"}
	server := httptest.NewUnstartedServer(w)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	w.issuer = "https://" + server.Listener.Addr().String()
	opts := sandbox.Options{Issuer: w.issuer, NoRateLimits: true}
	for _, option := range options {
		option(&opts)
	}
	dir := t.TempDir()
	var err error
	w.plane, err = sandbox.Open(dir, opts)
	w.must(err)
	w.must(w.plane.CreateHome(w.home))
	server.StartTLS()
	t.Cleanup(func() {
		server.Close()
		w.must(w.plane.Close())
	})
	w.caFile = filepath.Join(dir, "ca.pem")
	w.must(os.WriteFile(w.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return w
}

func oldServer(opts *sandbox.Options) { opts.NoPointerRead = true }

func withIssuer(issuer string) func(*sandbox.Options) {
	return func(opts *sandbox.Options) { opts.Issuer = issuer }
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) newKey(scopes ...string) string {
	key, err := w.plane.CreateKey(w.home, "test", scopes...)
	w.must(err)
	return key
}

func (w *world) newCode() string {
	code, err := w.plane.IssuePairingCode(w.home)
	w.must(err)
	return code
}

func (w *world) pointer() (int64, string) {
	generation, digest, err := w.plane.Pointer(w.home)
	w.must(err)
	return generation, digest
}

func (w *world) wantLive(generation int64, digest string) {
	w.t.Helper()
	if g, d := w.pointer(); g != generation || d != digest {
		w.t.Fatalf("the home is at generation %d with %q, want %d with %q; requests: %v", g, d, generation, digest, w.seen())
	}
}

// seen returns the steps requested since the last call of fail or heal.
func (w *world) seen() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

func (w *world) wantSeen(steps ...string) {
	w.t.Helper()
	if seen := w.seen(); !slices.Equal(seen, steps) {
		w.t.Fatalf("the requests were %v, want %v", seen, steps)
	}
}

func (w *world) wantNoWrite() {
	w.t.Helper()
	for _, step := range w.seen() {
		if slices.Contains([]string{"capability", "delivery", "finalize", "activate"}, step) {
			w.t.Fatalf("the control plane got a write: %v", w.seen())
		}
	}
}

// machine is one publisher: a project, a key and a configuration folder.
type machine struct {
	*world
	dir    string
	env    map[string]string
	app    *cli.App
	waited []time.Duration
}

func (w *world) newMachine() *machine {
	m := &machine{world: w, dir: w.t.TempDir()}
	m.env = map[string]string{
		"MIAKAPP_ISSUER": w.issuer, "MIAKAPP_CA_FILE": w.caFile,
		"MIAKAPP_CONFIG_DIR": filepath.Join(m.dir, "config"), "MIAKAPP_HOME_KEY": w.newKey(),
	}
	m.app = &cli.App{Getenv: func(name string) string { return m.env[name] }}
	m.app.Client.Sleep = func(_ context.Context, d time.Duration) error {
		m.waited = append(m.waited, d)
		return nil
	}
	m.build("initial")
	return m
}

// build writes a release whose bytes follow from its name, and returns their digest.
func (m *machine) build(name string, stateRead ...string) string {
	script := fmt.Sprintf("document.title = %q;\n", name)
	testkit.WriteFiles(m.t, m.dir, map[string]string{
		"app.js": script,
		"miakapp.yaml": fmt.Sprintf("schema: miakapp.project/1\nhome: %s\ncontrol_plane: %s\napp: {artifact: app.js, release: %s, requires: {state_read: [%s]}}\n",
			m.home, m.issuer, name, strings.Join(stateRead, ", ")),
	})
	return artifact.Digest([]byte(script))
}

// publish builds and publishes a release, which must succeed.
func (m *machine) publish(name string, stateRead ...string) string {
	m.t.Helper()
	digest := m.build(name, stateRead...)
	m.run("publish").want("ok", true)
	return digest
}

func (m *machine) arguments(args []string) []string {
	return append([]string{"--json", "--project", m.dir}, args...)
}

func (m *machine) run(args ...string) answer {
	m.t.Helper()
	return m.runIn(m.t.Context(), args...)
}

// runIn also checks what holds for every command: one line on the right stream,
// an exit status that agrees with it, and no secret.
func (m *machine) runIn(ctx context.Context, args ...string) answer {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	status := m.app.Main(ctx, m.arguments(args), strings.NewReader(""), &stdout, &stderr)
	said, silent := stdout.String(), stderr.String()
	if status != 0 {
		said, silent = silent, said
	}
	if silent != "" || strings.Count(said, "\n") != 1 || !gjson.Valid(said) || gjson.Get(said, "exit_code").Int() != int64(status) {
		m.t.Errorf("miakapp %v: exit %d\nstdout: %s\nstderr: %s", args, status, &stdout, &stderr)
	}
	if key := m.env["MIAKAPP_HOME_KEY"]; len(key) > 43 && strings.Contains(said, key[len(key)-43:]) {
		m.t.Errorf("miakapp %v printed the Home Key: %s", args, said)
	}
	return answer{m.t, said}
}

// answer is the JSON of a success or a failure.
type answer struct {
	t    *testing.T
	json string
}

func (a answer) get(path string) gjson.Result { return gjson.Get(a.json, path) }

// want takes pairs of a path and its value.
func (a answer) want(pairs ...any) answer {
	a.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := a.get(pair[0].(string)); !got.Exists() || got.String() != fmt.Sprint(pair[1]) {
			a.t.Fatalf("%s is %s, want %v, in %s", pair[0], got.Raw, pair[1], a.json)
		}
	}
	return a
}

var exitCodes = map[string]int{
	"usage": 1, "declined": 1, "project": 2, "artifact": 3, "authorization": 4, "contract": 5, "conflict": 6, "unknown_outcome": 7,
}

// fails wants a failure of kind whose message or remedy holds each phrase.
func (a answer) fails(kind string, phrases ...string) answer {
	a.t.Helper()
	a.want("ok", false, "kind", kind, "exit_code", exitCodes[kind])
	wantPhrases(a.t, a.get("message").Str+"\n"+a.get("remedy").Str, phrases...)
	return a
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Fatalf("%q is missing from:\n%s", phrase, text)
		}
	}
}

// stepOf names a request as the protocol does.
func stepOf(r *http.Request) string {
	for _, step := range [][2]string{
		{"miakapp-control-plane", "discovery"}, {":exchange", "exchange"}, {"pairing", "pairing"}, {"component-pointer", "pointer"},
		{":activate", "activate"}, {":finalize", "finalize"}, {"component-releases/", "release"},
		{"/v1/component-uploads/", "delivery"}, {"component-uploads/", "upload"}, {"component-uploads", "capability"},
	} {
		if strings.Contains(r.URL.Path, step[0]) {
			return step[1]
		}
	}
	return r.URL.Path
}
