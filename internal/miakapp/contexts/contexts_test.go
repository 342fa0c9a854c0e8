package contexts_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/miakapp/contexts"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
)

var (
	myHome = ident.Home{ID: "my-home", Issuer: "https://control.example"}
	envKey = "mhk1_EEEEEEEEEEEEEEEEEEEEEA_" + strings.Repeat("A", 43)
	files  = []string{"config.json", "credentials.json"}
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func (e environment) path(name string) string { return filepath.Join(e[contexts.EnvConfigDir], name) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// versionOne copies the stored fixture, replacing each old text with the new one.
func versionOne(t *testing.T, oldNew ...string) environment {
	env := environment{contexts.EnvConfigDir: t.TempDir()}
	for _, name := range files {
		text := strings.NewReplacer(oldNew...).Replace(read(t, "testdata/v1/"+name))
		must(t, os.WriteFile(env.path(name), []byte(text), 0o600))
	}
	return env
}

func TestVersionOneIsReadAndWrittenBackUnchanged(t *testing.T) {
	env := versionOne(t, "{\n  \"schema\"", "\ufeff{\r\n  \"schema\"", "\n", "\r\n")
	must(t, contexts.Update(t.Context(), env.get, func(*contexts.Store) error { return nil }))
	for _, name := range files {
		if got := read(t, env.path(name)); got != read(t, "testdata/v1/"+name) {
			t.Errorf("%s became:\n%s", name, got)
		}
	}
}

func TestChoose(t *testing.T) {
	hosted := ident.Home{ID: "my-home", Issuer: contexts.HostedIssuer}
	for _, c := range []struct {
		name, flag string
		env        environment
		edit       []string
		home       ident.Home
		want       string
	}{
		{name: "the newest for the home", home: myHome, want: "key BBBB"},
		{name: "the current before the newest", edit: []string{`"current_context": "cottage"`, `"current_context": "my-home"`}, home: myHome, want: "key AAAA"},
		{name: "the key's variable before the store", env: environment{contexts.EnvHomeKey: envKey + "\r\n", contexts.EnvIssuer: myHome.Issuer}, home: myHome, want: "key EEEE"},
		{name: "the context's variable before the key's", env: environment{contexts.EnvHomeKey: envKey, contexts.EnvContext: "my-home"}, home: myHome, want: "key AAAA"},
		{name: "the flag before all", flag: "my-home-2", env: environment{contexts.EnvContext: "my-home"}, home: myHome, want: "key BBBB"},
		{name: "a bare key is the hosted issuer's", env: environment{contexts.EnvHomeKey: envKey}, home: hosted, want: "key EEEE"},
		{name: "and no other's", env: environment{contexts.EnvHomeKey: envKey}, home: myHome, want: "the key was not sent"},
		{name: "the same ID elsewhere is another home", home: hosted, want: "there is no Home Key"},
		{name: "a context of another home", flag: "cottage", home: myHome, want: "but the project is for"},
		{name: "a swapped key", flag: "my-home", edit: []string{"mhk1_AAAA", "mhk1_ZZZZ"}, home: myHome, want: "mismatched"},
		{name: "a lost key", flag: "my-home", edit: []string{"\"my-home\": {\n      \"home_key", "\"gone\": {\n      \"home_key"}, home: myHome, want: "missing"},
	} {
		env := versionOne(t, c.edit...)
		maps.Copy(env, c.env)
		credential, err := contexts.Choose(env.get, c.flag, c.home)
		if got := fmt.Sprint(credential.Key, err); !strings.Contains(got, c.want) || err != nil && !failure.Authorization.Is(err) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestADamagedStoreIsRefusedWithoutQuotingAKey(t *testing.T) {
	for _, edit := range [][]string{
		{"cli-config/1", "cli-config/2"},
		{"cli-credentials/1", "cli-credentials/2"},
		{`"label"`, `"extra": 1, "label"`},
		{`"home_key": `, `"home_key": "x", "home_key": `},
		{`"home_key": "mhk1_`, `"home_key": "mhk2_`},
		{`"home_key": `, ``},
		{`"current_context": "cottage"`, `"current_context": "gone"`},
		{"https://other", "http://other"},
		{`"my-home-2"`, `"My Home"`},
		{`"laptop"`, `"` + strings.Repeat("x", 256<<10) + `"`},
	} {
		_, err := contexts.Load(versionOne(t, edit...).get)
		if !failure.Authorization.Is(err) || strings.Contains(err.Error(), "not-a-real-secret") {
			t.Errorf("%.60q: got %v", edit, err)
		}
	}
}

func TestFilesThatOthersCanReachAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	for _, c := range []struct {
		file string
		mode os.FileMode
		ok   bool
	}{{"config.json", 0o644, true}, {"config.json", 0o664, false}, {"credentials.json", 0o640, false}} {
		env := versionOne(t)
		must(t, os.Chmod(env.path(c.file), c.mode))
		if _, err := contexts.Load(env.get); (err == nil) != c.ok {
			t.Errorf("%s with mode %o: got %v", c.file, c.mode, err)
		}
	}

	env := versionOne(t)
	must(t, os.Rename(env.path("credentials.json"), env.path("real")))
	must(t, os.Symlink("real", env.path("credentials.json")))
	if _, err := contexts.Load(env.get); !failure.Authorization.Is(err) {
		t.Errorf("a link: got %v", err)
	}
}

func TestConcurrentWritersEachKeepTheirKey(t *testing.T) {
	const writers = 6
	env := environment{contexts.EnvConfigDir: filepath.Join(t.TempDir(), "new")}
	key, err := ident.ParseKey(envKey)
	must(t, err)
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			err := contexts.Update(t.Context(), env.get, func(s *contexts.Store) error {
				_, err := s.Add(strings.Repeat("n", 63), contexts.Context{Home: myHome, KeyID: key.ID, Label: "test"}, key)
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	store, err := contexts.Load(env.get)
	must(t, err)
	if names := store.Names(); len(names) != writers {
		t.Errorf("the names are %v", names)
	}
	for name, want := range map[string]os.FileMode{".": 0o700, "config.json": 0o600, "credentials.json": 0o600} {
		if info, err := os.Stat(env.path(name)); err != nil || info.Mode().Perm() != want && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestALockIsRespectedUntilItIsStale(t *testing.T) {
	env := versionOne(t)
	must(t, os.WriteFile(env.path("lock"), nil, 0o600))
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	update := func() error { return contexts.Update(impatient, env.get, func(*contexts.Store) error { return nil }) }
	if err := update(); !failure.Authorization.Is(err) {
		t.Errorf("got %v", err)
	}
	must(t, os.Chtimes(env.path("lock"), time.Time{}, time.Now().Add(-time.Minute)))
	must(t, update())
}

func TestTheFolderMustBeAbsolute(t *testing.T) {
	if _, err := contexts.Load(environment{contexts.EnvConfigDir: "config"}.get); !failure.Usage.Is(err) {
		t.Errorf("got %v", err)
	}
}
