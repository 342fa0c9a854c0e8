// Package contexts keeps Home Keys under names, in the files of the original
// CLI, and chooses the key that a command may use.
package contexts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
)

// MaxContexts is how many contexts a store holds.
const MaxContexts = 256

const maxNameLength = 63

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

// Context is what may be shown of one Home Key.
type Context struct {
	ident.Home
	KeyID     string `json:"key_id"`
	Label     string `json:"label"`
	CreatedAt string `json:"created_at"`
}

// Store is the content of a configuration folder.
type Store struct {
	Dir string
	// Current is the name of the current context, or "".
	Current  string
	contexts map[string]Context
	keys     map[string]ident.Key
}

// Dir returns the configuration folder, which need not exist.
func Dir(getenv func(string) string) (string, error) {
	if dir := getenv(EnvConfigDir); dir != "" {
		if !filepath.IsAbs(dir) {
			return "", failure.Usage.Errorf("Set it to an absolute path, or unset it.", "%s is the relative path %q", EnvConfigDir, dir)
		}
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", failure.Usage.Errorf("Set "+EnvConfigDir+" to an absolute path.", "cannot find the configuration folder: %w", err)
	}
	return filepath.Join(home, ".miakapp"), nil
}

// CheckName returns why name cannot name a context, or nil.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return errors.New(`a context's name is 1 to 63 of a-z, 0-9, ".", "_" and "-", and starts with a letter or digit`)
	}
	return nil
}

// Names returns the names of all contexts, sorted.
func (s *Store) Names() []string { return slices.Sorted(maps.Keys(s.contexts)) }

// NamesFor returns the names of a home's contexts: the current one, then the newest first.
func (s *Store) NamesFor(home ident.Home) []string {
	names := slices.DeleteFunc(s.Names(), func(name string) bool { return s.contexts[name].Home != home })
	slices.SortStableFunc(names, func(a, b string) int {
		switch s.Current {
		case a:
			return -1
		case b:
			return 1
		}
		return cmp.Compare(s.contexts[b].CreatedAt, s.contexts[a].CreatedAt)
	})
	return names
}

// Get returns a context by name.
func (s *Store) Get(name string) (Context, error) {
	if context, ok := s.contexts[name]; ok {
		return context, nil
	}
	remedy := "Run `miakapp pair` to add one."
	if len(s.contexts) > 0 {
		remedy = "Use one of: " + strings.Join(s.Names(), ", ") + "."
	}
	return Context{}, failure.Usage.Errorf(remedy, "there is no context named %q", name)
}

// The states of a context's credential.
const (
	Stored     = "stored"
	Missing    = "missing"
	Mismatched = "mismatched"
)

// CredentialState says whether a context's key is there, and is the one it was paired with.
func (s *Store) CredentialState(name string) string {
	key, ok := s.keys[name]
	switch {
	case !ok:
		return Missing
	case key.ID != s.contexts[name].KeyID:
		return Mismatched
	}
	return Stored
}

// CheckRoom returns why a context could not be added under name, which may be empty.
func (s *Store) CheckRoom(name string) error {
	if _, taken := s.contexts[name]; taken {
		return failure.Usage.Errorf("Pass another --name, or run `miakapp context remove` on it first.", "a context named %q exists", name)
	}
	if len(s.contexts) >= MaxContexts {
		return failure.Usage.Errorf("Run `miakapp context remove` on one that is no longer used.", "there are %d contexts, which is the limit", MaxContexts)
	}
	return nil
}

// Add stores a key and makes it current. It returns the name used: the one
// wanted or, where that is taken, the first free one with -2, -3 and so on.
func (s *Store) Add(wanted string, context Context, key ident.Key) (string, error) {
	if err := s.CheckRoom(""); err != nil {
		return "", err
	}
	name := wanted
	for n := 2; s.CheckRoom(name) != nil; n++ {
		suffix := fmt.Sprint("-", n)
		name = wanted[:min(len(wanted), maxNameLength-len(suffix))] + suffix
	}
	s.contexts[name], s.keys[name], s.Current = context, key, name
	return name, nil
}

// Remove forgets a context and its key.
func (s *Store) Remove(name string) {
	delete(s.contexts, name)
	delete(s.keys, name)
	if s.Current == name {
		s.Current = ""
	}
}
