package sandbox

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	idBytes     = 16
	secretBytes = 32
)

var (
	encoding       = base64.RawURLEncoding.Strict()
	homeIDPattern  = regexp.MustCompile(`^[a-z][a-z0-9-]{1,61}[a-z0-9]$`)
	homeKeyPattern = regexp.MustCompile(`^mhk1_([\w-]{22})_([\w-]{43})$`)
)

func randomBytes(n int) []byte {
	raw := make([]byte, n)
	rand.Read(raw)
	return raw
}

func newID() string     { return encoding.EncodeToString(randomBytes(idBytes)) }
func newSecret() string { return encoding.EncodeToString(randomBytes(secretBytes)) }

// is32Bytes reports whether s is a digest or secret in canonical unpadded base64url.
func is32Bytes(s string) bool {
	raw, err := encoding.DecodeString(s)
	// The decoder skips line breaks.
	return err == nil && len(raw) == secretBytes && len(s) == encoding.EncodedLen(secretBytes)
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return encoding.EncodeToString(sum[:])
}

func matchesHash(secret, hash string) bool {
	return subtle.ConstantTimeCompare([]byte(hashOf(secret)), []byte(hash)) == 1
}

// isLabel is the rule for a release's name and a key's label.
func isLabel(s string) bool {
	return s != "" && len(s) <= 64 && utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
}

func timestamp(unixMilli int64) string {
	return time.UnixMilli(unixMilli).UTC().Format("2006-01-02T15:04:05.000Z")
}
