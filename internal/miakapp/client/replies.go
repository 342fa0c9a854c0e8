package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// The stages of an Upload.
const (
	UploadAwaiting  = "awaiting_upload"
	UploadDelivered = "delivered"
	UploadFinalized = "finalized"
)

type discovery struct {
	Schema           string `json:"schema"`
	Issuer           string `json:"issuer"`
	ExchangeEndpoint string `json:"exchange_endpoint"`
	HomeURLTemplate  string `json:"home_url_template"`

	// A publisher needs none of these, but objects are closed.
	JWKS               string `json:"jwks_uri"`
	UserRelayExchange  string `json:"user_relay_exchange_endpoint"`
	PushAudience       string `json:"push_audience"`
	ComponentsAudience string `json:"components_audience"`
	RuntimeDiagnostics string `json:"runtime_diagnostics_endpoint"`
}

func (d *discovery) check(issuer string) error {
	return cmp.Or(
		checkSchema(d.Schema, "control-plane-discovery"),
		require(d.Issuer == issuer, "it is for the issuer %q", d.Issuer),
		require(ident.IsUnder(d.ExchangeEndpoint, issuer), "it asks for the Home Key at %q, outside the issuer", d.ExchangeEndpoint),
	)
}

type accessToken struct {
	Schema      string `json:"schema"`
	AccessToken string `json:"access_token"`
	TokenType   string `json:"token_type"`
	ExpiresAtMS int64  `json:"expires_at_ms"`
	Key         struct {
		ID    string `json:"id"`
		Label string `json:"label"`
	} `json:"key"`
}

func (t *accessToken) check(keyID string) error {
	return cmp.Or(
		checkSchema(t.Schema, "access-token"),
		require(t.TokenType == "Bearer" && strings.Count(t.AccessToken, ".") == 2, "it holds no bearer token"),
		require(t.Key.ID == keyID, "it is for another key"),
	)
}

type pairingReply struct {
	ident.Home
	HomeKey string `json:"home_key"`
	KeyID   string `json:"key_id"`
}

func (p *pairingReply) pairing(issuer string) (Pairing, error) {
	key, err := ident.ParseKey(p.HomeKey)
	return Pairing{Home: p.Home, Key: key}, cmp.Or(
		err,
		ident.CheckHomeID(p.ID),
		require(p.KeyID == key.ID, "key_id is not the key's"),
		require(p.Issuer == issuer, "it is for the issuer %q", p.Issuer),
	)
}

// Capability allows one delivery. Its token is a secret.
type Capability struct {
	Schema    string    `json:"schema"`
	UploadID  string    `json:"upload_id"`
	URL       string    `json:"upload_url"`
	Token     string    `json:"upload_token"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (c *Capability) check(issuer string) error {
	return cmp.Or(
		checkSchema(c.Schema, "component-upload"),
		ident.CheckID(c.UploadID),
		require(c.Token != "", "it holds no upload token"),
		require(ident.IsUnder(c.URL, issuer), "upload_url is outside the issuer"),
	)
}

// Upload is the state of one upload.
type Upload struct {
	Schema   string `json:"schema,omitzero"`
	UploadID string `json:"upload_id"`
	Status   string `json:"status"`
	release.Tuple
	ExpiresAt string `json:"expires_at"`
}

func (u *Upload) check(id string) error {
	return cmp.Or(
		checkSchema(u.Schema, "component-upload-status"),
		require(u.UploadID == id, "it is about another upload"),
		require(slices.Contains([]string{UploadAwaiting, UploadDelivered, UploadFinalized}, u.Status), "the status %q is unknown", u.Status),
		checkTuple(&u.Tuple),
		checkTime(u.ExpiresAt),
	)
}

// Release is a finalized build.
type Release struct {
	Schema string `json:"schema,omitzero"`
	release.Tuple
	FinalizedAt string `json:"finalized_at"`
}

func (r *Release) check(digest string) error {
	return cmp.Or(
		checkSchema(r.Schema, "component-release"),
		require(r.SHA256 == digest, "it is about another digest"),
		checkTuple(&r.Tuple),
		checkTime(r.FinalizedAt),
	)
}

func (r *Release) checkEcho(sent release.Tuple) error {
	return cmp.Or(r.check(sent.SHA256), checkSame(r.Tuple, sent))
}

// Pointer is the release that a home runs, and since which generation.
type Pointer struct {
	Schema     string `json:"schema"`
	HomeID     string `json:"home_id"`
	Generation int64  `json:"generation"`
	release.Tuple
	URL string `json:"url"`
}

func (p *Pointer) check(home ident.Home) error {
	return cmp.Or(
		require(p.HomeID == home.ID, "it is about the home %q", p.HomeID),
		require(p.Generation > 0 && p.Generation <= ident.MaxGeneration, "the generation %d is out of range", p.Generation),
		require(ident.IsUnder(p.URL, home.Issuer), "the artifact's URL is outside the issuer"),
		checkTuple(&p.Tuple),
	)
}

func (p *Pointer) checkEcho(home ident.Home, sent release.Tuple, generation int64) error {
	return cmp.Or(
		checkSchema(p.Schema, "component-pointer"),
		p.check(home),
		require(p.Generation == generation, "it names generation %d, not %d", p.Generation, generation),
		checkSame(p.Tuple, sent),
	)
}

// PointerState is a home's generation. Pointer is nil at generation 0.
type PointerState struct {
	Schema     string   `json:"schema"`
	Generation int64    `json:"generation"`
	Pointer    *Pointer `json:"pointer"`
}

func (s *PointerState) check(home ident.Home) error {
	if err := checkSchema(s.Schema, "component-pointer-state"); err != nil {
		return err
	}
	if s.Pointer == nil {
		return require(s.Generation == 0, "generation %d has no pointer", s.Generation)
	}
	return cmp.Or(s.Pointer.check(home), require(s.Generation == s.Pointer.Generation, "it names two generations"))
}

// checkTuple also sorts the permissions, which the server keeps as it got them.
func checkTuple(t *release.Tuple) error {
	// A missing list must not read as "asks for nothing".
	complete := !slices.ContainsFunc(t.Requires.Lists(), func(list release.List) bool { return *list.Names == nil })
	t.Requires = t.Requires.Sorted()
	return cmp.Or(
		require(complete, "requires lacks one of its five lists"),
		require(ident.CheckLabel(t.Release) == nil, "%q is no release name", t.Release),
		require(t.ABI == release.ABIApp || t.ABI == release.ABIComponent, "the ABI %q is unknown", t.ABI),
		require(t.Size > 0, "the size is not positive"),
		ident.CheckDigest(t.SHA256),
	)
}

func checkSame(echoed, sent release.Tuple) error {
	differences := echoed.Differences(sent)
	return require(differences == nil, "it describes another release: %s", strings.Join(differences, "; "))
}

func checkSchema(got, name string) error {
	want := "miakapp." + name + "/1"
	return require(got == want, "its schema is %q, not %q", got, want)
}

func checkTime(text string) error {
	if _, err := time.Parse(time.RFC3339, text); err != nil {
		return errors.New("a time is not in RFC 3339 form")
	}
	return nil
}

func require(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}
