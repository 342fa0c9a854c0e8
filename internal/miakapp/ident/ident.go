// Package ident checks the identifiers of the Miakapp protocol: homes, issuers,
// digests, random IDs, labels and Home Keys.
package ident

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxGeneration is the largest integer that JSON carries exactly everywhere.
const MaxGeneration = 1<<53 - 1

const (
	maxURLLength  = 2048
	maxLabelBytes = 64
	idBytes       = 16
	digestBytes   = 32
)

var homeID = regexp.MustCompile(`^[a-z][a-z0-9-]{1,61}[a-z0-9]$`)

// Home identifies one home: the same ID at another issuer is another home.
type Home struct {
	ID     string `json:"home_id"`
	Issuer string `json:"issuer"`
}

func (h Home) String() string { return h.ID + " at " + h.Issuer }

// CheckHomeID returns why id cannot name a home, or nil.
func CheckHomeID(id string) error {
	if !homeID.MatchString(id) {
		return errors.New(`a home ID is 3 to 63 of a-z, 0-9 and "-", starts with a letter and does not end with "-"`)
	}
	return nil
}

// CheckIssuer returns why address is not a control plane's canonical URL, or
// nil. Issuers are compared as text, so each may have only one spelling.
func CheckIssuer(address string) error {
	u, err := url.Parse(address)
	switch {
	case len(address) > maxURLLength:
		return fmt.Errorf("a URL has at most %d characters", maxURLLength)
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		return errors.New("it must be an https:// URL")
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return errors.New("it must have no user, query or fragment")
	case strings.Contains(u.Path, `\`):
		return errors.New("it must have no backslash")
	}
	canonical := url.URL{
		Scheme: "https",
		Host:   strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), ":443"), ":"),
		Path:   strings.TrimSuffix(path.Clean("/"+u.Path), "/"),
	}
	if canonical.String() != address {
		return fmt.Errorf("it must be spelled %s", &canonical)
	}
	return nil
}

// IsUnder reports whether address is a canonical URL below issuer.
func IsUnder(address, issuer string) bool {
	return strings.HasPrefix(address, issuer+"/") && CheckIssuer(address) == nil
}

// CheckLabel returns why text cannot be a release name or a key's label, or nil.
func CheckLabel(text string) error {
	if text == "" || len(text) > maxLabelBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("it must be 1 to %d bytes of UTF-8 without control characters", maxLabelBytes)
	}
	return nil
}

// CheckDigest returns why text is not a SHA-256 digest, or nil.
func CheckDigest(text string) error {
	if !isBase64URL(text, digestBytes) {
		return errors.New("a digest is 43 characters of unpadded base64url, as `miakapp check` and `miakapp history` print it")
	}
	return nil
}

// CheckID returns why text is not the ID of an upload or a key, or nil.
func CheckID(text string) error {
	if !isBase64URL(text, idBytes) {
		return errors.New("an ID is 22 characters of unpadded base64url")
	}
	return nil
}

func isBase64URL(text string, size int) bool {
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(text)
	// The decoder skips line breaks, so the length of the text matters too.
	return err == nil && len(decoded) == size && len(text) == base64.RawURLEncoding.EncodedLen(size)
}
