// Package journal records each step of a publication before the step is sent,
// so that a later run can tell what an interrupted one may have done.
//
// A journal belongs to one home at one issuer, and holds no secret.
package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	schema = "miakapp.journal/1"
	// MaxAttempts is how many attempts a journal keeps; older ones are dropped.
	MaxAttempts = 500
	// maxBytes holds MaxAttempts attempts with the largest permissions there can be.
	maxBytes = 64 << 20
)

// Journal is the attempts to move one home's pointer, oldest first.
type Journal struct {
	Schema string `json:"schema"`
	ident.Home
	Attempts []*Attempt `json:"attempts"`

	path string
	lock *flock.Flock // nil when the journal is only read
}

// Read loads a home's journal from the configuration folder, creating nothing.
// Changes to the result stay in memory.
func Read(configDir string, home ident.Home) (*Journal, error) {
	j := empty(configDir, home)
	return j, j.load()
}

// Open loads a home's journal for writing, and keeps other runs out until Close.
// It does not wait for one: what that run publishes would be replaced unseen.
func Open(configDir string, home ident.Home) (*Journal, error) {
	j := empty(configDir, home)
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return nil, unwritable(err)
	}
	j.lock = flock.New(j.path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR)) // Read-only, opening a FIFO would wait for ever.
	locked, err := j.lock.TryLock()
	if err != nil {
		return nil, unwritable(err)
	}
	if !locked {
		return nil, failure.Conflict.Errorf("Let it finish, then run `miakapp status` before deciding again.",
			"another miakapp on this machine is changing what %s runs", home.ID)
	}
	if err := j.load(); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

func empty(configDir string, home ident.Home) *Journal {
	issuer := sha256.Sum256([]byte(home.Issuer))
	name := fmt.Sprintf("%s-%x.json", home.ID, issuer[:8])
	return &Journal{Schema: schema, Home: home, path: filepath.Join(configDir, "journal", name)}
}

// Path is the journal's file, which need not exist yet.
func (j *Journal) Path() string { return j.path }

// Close lets other runs in. The system does the same for a run that is killed.
func (j *Journal) Close() {
	if j.lock != nil {
		_ = j.lock.Unlock() // exiting releases it anyway
	}
}

func (j *Journal) load() error {
	data, err := safefile.Read(j.path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = j.decode(data)
	}
	if err != nil {
		return failure.Project.Errorf("Move the file aside, and run `miakapp status` to see what the home runs. Only `history` and a rollback without --sha256 lose by it.",
			"cannot use the journal %s: %w", j.path, err)
	}
	return nil
}

func (j *Journal) decode(data []byte) error {
	var stored Journal
	if err := json.Unmarshal(safefile.Text(data), &stored); err != nil {
		return err
	}
	switch {
	case stored.Schema != schema:
		return fmt.Errorf("its schema is %q, and this version reads %q", stored.Schema, schema)
	case stored.Home != j.Home:
		return fmt.Errorf("it is about %s", stored.Home)
	}
	if at := slices.IndexFunc(stored.Attempts, func(a *Attempt) bool { return !a.valid() }); at >= 0 {
		return fmt.Errorf("attempt %d is damaged", at+1)
	}
	j.Attempts = stored.Attempts
	return nil
}

// Save makes the journal durable. It does nothing for one that came from Read.
func (j *Journal) Save() error {
	if j.lock == nil {
		return nil
	}
	j.Attempts = j.Attempts[max(0, len(j.Attempts)-MaxAttempts):]
	data, err := json.Marshal(j, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = safefile.Write(j.path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	return failure.Project.Errorf("Free some space, or set MIAKAPP_CONFIG_DIR to a folder that you can write, then run the same command again.",
		"cannot write the journal: %w", err)
}

// Last returns the newest attempt, or nil.
func (j *Journal) Last() *Attempt {
	if len(j.Attempts) == 0 {
		return nil
	}
	return j.Attempts[len(j.Attempts)-1]
}

// Unfinished returns the attempt that a rerun may go on with, or nil.
func (j *Journal) Unfinished() *Attempt {
	if last := j.Last(); last != nil && (last.State == Started || last.State == Unknown) {
		return last
	}
	return nil
}

// Made returns the attempt that made a generation, or nil.
func (j *Journal) Made(generation int64) *Attempt {
	for _, attempt := range slices.Backward(j.Attempts) {
		if attempt.State == Activated && attempt.Generation == generation {
			return attempt
		}
	}
	return nil
}
