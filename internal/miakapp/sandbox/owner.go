package sandbox

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ScopePublish is the scope that publishing needs.
const ScopePublish = "components:publish"

// Scopes returns every scope that a Home Key can hold.
func Scopes() []string {
	return []string{"relay:coordinator", "relay:cli", "push:send", ScopePublish}
}

// CreateHome adds a home, unless it exists.
func (p *Plane) CreateHome(home string) error {
	if !homeIDPattern.MatchString(home) {
		return fmt.Errorf("%q is not a home ID, which is 3 to 63 of a-z, 0-9 and inner hyphens, starting with a letter", home)
	}
	_, err := p.db.Exec(`INSERT OR IGNORE INTO homes (id) VALUES (?)`, home)
	return err
}

// CreateKey returns a new Home Key with the given scopes, or with all if none is given.
func (p *Plane) CreateKey(home, label string, scopes ...string) (string, error) {
	if !isLabel(label) {
		return "", errors.New("a label is 1 to 64 bytes, without control characters")
	}
	for _, scope := range scopes {
		if !slices.Contains(Scopes(), scope) {
			return "", fmt.Errorf("%q is not one of the scopes %s", scope, strings.Join(Scopes(), ", "))
		}
	}
	if len(scopes) == 0 {
		scopes = Scopes()
	}
	if _, _, err := p.Pointer(home); err != nil {
		return "", err
	}
	return insertKey(p.db, home, label, scopes)
}

func insertKey(q querier, home, label string, scopes []string) (string, error) {
	id, secret := newID(), newSecret()
	_, err := q.Exec(`INSERT INTO home_keys (id, home, secret_hash, label, scopes) VALUES (?, ?, ?, ?, ?)`,
		id, home, hashOf(secret), label, strings.Join(scopes, " "))
	return "mhk1_" + id + "_" + secret, err
}

// StartKey creates home if need be and returns its first Home Key, which is the
// same after a restart unless it was revoked. Only this key is stored in clear.
func (p *Plane) StartKey(home string) (string, error) {
	if err := p.CreateHome(home); err != nil {
		return "", err
	}
	return p.setting("start_key:"+home, func(tx *sql.Tx) (string, error) {
		return insertKey(tx, home, "sandbox", Scopes())
	})
}

// KeyID returns the public part of a Home Key, or "" if key is not one.
func KeyID(key string) string {
	if parts := homeKeyPattern.FindStringSubmatch(key); parts != nil {
		return parts[1]
	}
	return ""
}

// RevokeKey refuses the key with this ID from now on. Its tokens stay valid.
func (p *Plane) RevokeKey(id string) error {
	return transact(p.db, func(tx *sql.Tx) error {
		var home string
		if err := tx.QueryRow(`UPDATE home_keys SET revoked = 1 WHERE id = ? RETURNING home`, id).Scan(&home); err != nil {
			// The argument is not repeated, since it may be a whole key.
			return ifMissing(err, errors.New("the sandbox has no key with that ID"))
		}
		_, err := tx.Exec(`DELETE FROM settings WHERE name = ? AND instr(value, ?) > 0`, "start_key:"+home, id)
		return err
	})
}

// Quarantine stops every home from activating a digest.
func (p *Plane) Quarantine(digest string) error {
	if !is32Bytes(digest) {
		return fmt.Errorf("%q is not a digest, which is 43 characters of base64url", digest)
	}
	_, err := p.db.Exec(`INSERT OR IGNORE INTO quarantine (sha256) VALUES (?)`, digest)
	return err
}

// Pointer returns a home's live generation and digest: 0 and "" before any activation.
func (p *Plane) Pointer(home string) (generation int64, digest string, err error) {
	generation, digest, err = loadPointer(p.db, home)
	return generation, digest, ifMissing(err, fmt.Errorf("the sandbox has no home %q", home))
}
