package ident_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/miakapp/ident"
)

func TestAnIssuerHasOneSpelling(t *testing.T) {
	for _, good := range []string{"https://control.example", "https://control.example:8443/a/b", "https://[::1]:1", "https://control.example/caf%C3%A9"} {
		if err := ident.CheckIssuer(good); err != nil {
			t.Errorf("%s: %v", good, err)
		}
	}
	for _, bad := range []string{
		"", "control.example", "http://127.0.0.1", "https://", "https:control.example", "HTTPS://control.example", "https://Control.example",
		"https://control.example/", "https://control.example:443", "https://control.example:", "https://user@control.example",
		"https://control.example?", "https://control.example#", "https://control.example/a//b", " https://control.example",
		"https://control.example/" + strings.Repeat("a", 2048),
	} {
		if ident.CheckIssuer(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestIsUnder(t *testing.T) {
	const issuer = "https://control.example/tenant"
	for suffix, want := range map[string]bool{
		"/v1/access-tokens:exchange": true,
		"":                           false,
		"-2/v1":                      false,
		"/../other":                  false,
		"/%2e%2e/other":              false,
		`/..\v1`:                     false,
		"/v1?to=other":               false,
	} {
		if got := ident.IsUnder(issuer+suffix, issuer); got != want {
			t.Errorf("%q: got %t", suffix, got)
		}
	}
}

func TestADigestHasOneSpelling(t *testing.T) {
	const digest = "47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU"
	if err := ident.CheckDigest(digest); err != nil {
		t.Error(err)
	}
	for _, bad := range []string{digest + "=", digest + "\n", digest[:42] + "V", digest[:42], strings.ReplaceAll(digest, "-", "+")} {
		if ident.CheckDigest(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestAKeyShowsOnlyItsID(t *testing.T) {
	const id, secret = "AAAAAAAAAA_AAAAAAAAAAA", "not_a_real_secret_AAAAAAAAAAAAAAAAAAAAAAAAA"
	const text = "mhk1_" + id + "_" + secret
	key, err := ident.ParseKey(text)
	if err != nil || key.ID != id || key.Reveal() != text {
		t.Fatalf("got %v, %v", key, err)
	}
	encoded, err := json.Marshal(key)
	if err != nil {
		t.Fatal(err)
	}
	shown := fmt.Sprintf("%v %#v %+v %s %s", key, key, struct{ hidden ident.Key }{key}, encoded, ident.Redact(text+" and "+text[:50]))
	if strings.Contains(shown, "secret") {
		t.Errorf("the secret shows: %s", shown)
	}
}
