package contexts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	configName        = "config.json"
	credentialsName   = "credentials.json"
	configSchema      = "miakapp.cli-config/1"
	credentialsSchema = "miakapp.cli-credentials/1"
	maxFileBytes      = 256 << 10

	// Whoever can write the configuration can point a key at their own issuer.
	othersWrite  fs.FileMode = 0o022
	othersAccess fs.FileMode = 0o077
)

type configFile struct {
	Schema   string             `json:"schema"`
	Current  *string            `json:"current_context"`
	Contexts map[string]Context `json:"contexts"`
}

type credentialsFile struct {
	Schema      string               `json:"schema"`
	Credentials map[string]storedKey `json:"credentials"`
}

type storedKey struct {
	HomeKey string `json:"home_key"`
}

// Load reads the store. A folder or file that is absent is an empty one.
func Load(getenv func(string) string) (*Store, error) {
	dir, err := Dir(getenv)
	if err != nil {
		return nil, err
	}
	s := &Store{Dir: dir, contexts: map[string]Context{}, keys: map[string]ident.Key{}}
	if err := readFile(filepath.Join(dir, configName), othersWrite, s.acceptConfig); err != nil {
		return nil, err
	}
	if err := readFile(filepath.Join(dir, credentialsName), othersAccess, s.acceptCredentials); err != nil {
		return nil, err
	}
	return s, nil
}

func readFile[T any](path string, forbidden fs.FileMode, accept func(T) error) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is a link or not a file")
	}
	if err != nil {
		return unusable(path, err)
	}
	if err := checkPrivate(info, forbidden); err != nil {
		return failure.Authorization.Errorf("Make it yours alone with chown and `chmod 600`. If others could read it, have its keys revoked.", "cannot trust %s: %w", path, err)
	}
	data, err := safefile.Read(path, maxFileBytes)
	if err != nil {
		return unusable(path, err)
	}
	var file T
	text := safefile.Text(data)
	if err := json.Unmarshal(text, &file, json.RejectUnknownMembers(true)); err != nil {
		return unusable(path, locate(text, err))
	}
	if err := accept(file); err != nil {
		return unusable(path, err)
	}
	return nil
}

// locate says where decoding failed. The decoder's own message could quote a key.
func locate(text []byte, err error) error {
	problem, offset := "it is not strict JSON", int64(0)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
	} else if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		problem, offset = "a field is unknown or has the wrong type", semantic.ByteOffset
	}
	line, column := safefile.Position(text, offset)
	return fmt.Errorf("%s at line %d, column %d", problem, line, column)
}

func unusable(path string, err error) error {
	return failure.Authorization.Errorf("Repair the file, or move it aside and run `miakapp pair`.", "cannot use %s: %w", path, err)
}

func (s *Store) acceptConfig(file configFile) error {
	if file.Schema != configSchema {
		return fmt.Errorf("its schema is not %s", configSchema)
	}
	if len(file.Contexts) > MaxContexts {
		return fmt.Errorf("it has more than %d contexts", MaxContexts)
	}
	for name, c := range file.Contexts {
		for _, field := range []struct {
			name string
			err  error
		}{
			{"name", CheckName(name)},
			{"home_id", ident.CheckHomeID(c.ID)},
			{"issuer", ident.CheckIssuer(c.Issuer)},
			{"key_id", ident.CheckID(c.KeyID)},
			{"label", ident.CheckLabel(c.Label)},
		} {
			if field.err != nil {
				return fmt.Errorf("the %s of the context %q: %w", field.name, name, field.err)
			}
		}
		s.contexts[name] = c
	}
	if file.Current != nil {
		if _, ok := s.contexts[*file.Current]; !ok {
			return errors.New("its current context is not among its contexts")
		}
		s.Current = *file.Current
	}
	return nil
}

func (s *Store) acceptCredentials(file credentialsFile) error {
	if file.Schema != credentialsSchema {
		return fmt.Errorf("its schema is not %s", credentialsSchema)
	}
	for name, stored := range file.Credentials {
		key, err := ident.ParseKey(stored.HomeKey)
		if err != nil {
			return fmt.Errorf("the key of %q is invalid: %w", name, err)
		}
		s.keys[name] = key
	}
	return nil
}

// Update loads the store under its lock, applies change and saves the result.
func Update(ctx context.Context, getenv func(string) string, change func(*Store) error) error {
	dir, err := Dir(getenv)
	if err != nil {
		return err
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return unwritable(dir, err)
	}
	defer unlock()
	s, err := Load(getenv)
	if err != nil {
		return err
	}
	if err := change(s); err != nil {
		return err
	}
	if err := s.save(); err != nil {
		return unwritable(dir, err)
	}
	return nil
}

func unwritable(dir string, err error) error {
	return failure.Authorization.Errorf("Make the folder yours and writable, or set "+EnvConfigDir+" to one that is.", "cannot write to %s: %w", dir, err)
}

// save writes the keys first: a kill in between then leaves a spare key, which
// the next save drops, and never a new context without one.
func (s *Store) save() error {
	credentials := credentialsFile{Schema: credentialsSchema, Credentials: map[string]storedKey{}}
	for name := range s.contexts {
		if key, ok := s.keys[name]; ok {
			credentials.Credentials[name] = storedKey{key.Reveal()}
		}
	}
	config := configFile{Schema: configSchema, Contexts: s.contexts}
	if s.Current != "" {
		config.Current = &s.Current
	}
	if err := writeFile(filepath.Join(s.Dir, credentialsName), credentials); err != nil {
		return err
	}
	return writeFile(filepath.Join(s.Dir, configName), config)
}

func writeFile(path string, file any) error {
	data, err := json.Marshal(file, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if len(data) >= maxFileBytes {
		return fmt.Errorf("%s would be too large to read back", filepath.Base(path))
	}
	return safefile.Write(path, append(data, '\n'), 0o600)
}
