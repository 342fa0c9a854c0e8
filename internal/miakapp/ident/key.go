package ident

import (
	"errors"
	"regexp"
)

var (
	anyKey = regexp.MustCompile(`mhk1_([A-Za-z0-9_-]{22})_[A-Za-z0-9_-]{43}`)
	// keyLike also matches a key that was cut short or mistyped.
	keyLike = regexp.MustCompile(`mhk1_[A-Za-z0-9_-]{23,}`)
)

// Key is a Home Key. Printing or encoding one shows only its ID.
type Key struct {
	ID string
	// A pointer, which fmt prints as an address even where it cannot call String.
	text *string
}

// ParseKey reads a Home Key. Its error never quotes text.
func ParseKey(text string) (Key, error) {
	match := anyKey.FindStringSubmatch(text)
	if match == nil || match[0] != text {
		return Key{}, errors.New(`a Home Key is "mhk1_", 22 characters, "_" and 43 characters`)
	}
	return Key{ID: match[1], text: &text}, nil
}

// Reveal returns the whole key, for the credentials file and the token exchange.
func (k Key) Reveal() string { return *k.text }

func (k Key) String() string { return "key " + k.ID }

// FindKey returns the offset of the first Home Key in data, or -1.
func FindKey(data []byte) int {
	if at := anyKey.FindIndex(data); at != nil {
		return at[0]
	}
	return -1
}

// Redact hides every Home Key in text, such as one pasted into the wrong flag.
func Redact(text string) string {
	return keyLike.ReplaceAllLiteralString(text, "<Home Key>")
}
