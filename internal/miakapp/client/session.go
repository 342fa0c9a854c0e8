package client

import (
	"context"
	"net/http"

	"github.com/golang-jwt/jwt/v5"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// Session is a Client that may publish to one home. It is not safe for
// concurrent use.
type Session struct {
	*Client
	Home  ident.Home
	key   ident.Key
	token string
}

// SignIn exchanges key for an access token. The caller vouches that key belongs
// to this client's issuer.
func (c *Client) SignIn(ctx context.Context, homeID string, key ident.Key) (*Session, error) {
	s := &Session{Client: c, Home: ident.Home{ID: homeID, Issuer: c.issuer}, key: key}
	if err := s.exchange(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Session) exchange(ctx context.Context) error {
	var reply accessToken
	err := s.repeat(ctx, func() error {
		return s.send(ctx, request{
			step: "token exchange", method: http.MethodPost, url: s.discovery.ExchangeEndpoint,
			bearer: s.key.Reveal(), json: map[string]string{"purpose": "components"},
			status: http.StatusOK, reply: &reply, secret: true,
			check: func() error { return reply.check(s.key.ID) },
		})
	})
	if err != nil {
		return err
	}
	// The control plane verifies the token. It is read here only to name the cause
	// of what would otherwise be a bare invalid_access_token.
	var claims jwt.RegisteredClaims
	_, _, err = jwt.NewParser().ParseUnverified(reply.AccessToken, &claims)
	if err == nil && claims.Subject != s.Home.ID && ident.CheckHomeID(claims.Subject) == nil {
		return failure.Authorization.Errorf("Use a Home Key of this home, or correct `home` in miakapp.yaml.",
			"%s belongs to the home %s, not to %s", s.key, claims.Subject, s.Home.ID)
	}
	s.token = reply.AccessToken
	return nil
}

// call sends a request under the home's URL. Expiry is left to the control
// plane's clock: a refused token had no effect, so it is renewed once.
func (s *Session) call(ctx context.Context, r request) error {
	r.url = s.issuer + "/v1/homes/" + s.Home.ID + r.url
	r.bearer = s.token
	err := s.send(ctx, r)
	if Code(err) != codeInvalidAccessToken {
		return err
	}
	if err := s.exchange(ctx); err != nil {
		return err
	}
	r.bearer = s.token
	return s.send(ctx, r)
}

func (s *Session) callRepeatedly(ctx context.Context, r request) error {
	return s.repeat(ctx, func() error { return s.call(ctx, r) })
}

// Pointer reads what the home runs. It returns nil and no error when the
// control plane is older than the pointer read.
func (s *Session) Pointer(ctx context.Context) (*PointerState, error) {
	var state PointerState
	err := s.callRepeatedly(ctx, request{
		step: "pointer read", method: http.MethodGet, url: "/component-pointer",
		status: http.StatusOK, reply: &state,
		check: func() error { return state.check(s.Home) },
	})
	if Code(err) == codeInvalidRequest { // The protocol's answer to an unknown path.
		return nil, nil
	}
	return orNil(&state, err)
}

// Release reads the release that holds a digest. It returns nil and no error
// when there is none.
func (s *Session) Release(ctx context.Context, digest string) (*Release, error) {
	var record Release
	err := s.callRepeatedly(ctx, request{
		step: "release read", method: http.MethodGet, url: "/component-releases/" + digest,
		status: http.StatusOK, reply: &record,
		check: func() error { return record.check(digest) },
	})
	if Code(err) == CodeInvalidArtifact {
		return nil, nil
	}
	return orNil(&record, err)
}

// RequireRelease is Release for a digest that must be there.
func (s *Session) RequireRelease(ctx context.Context, digest string) (*Release, error) {
	record, err := s.Release(ctx, digest)
	if record == nil && err == nil {
		return nil, failure.Artifact.Errorf("Pass a digest that was published to this home; `miakapp history` lists this machine's.",
			"%s has no release with the digest %s", s.Home.ID, digest)
	}
	return record, err
}

// Upload reads how far an upload has come. It returns nil and no error when
// there is no such upload.
func (s *Session) Upload(ctx context.Context, id string) (*Upload, error) {
	var upload Upload
	err := s.callRepeatedly(ctx, request{
		step: "upload read", method: http.MethodGet, url: "/component-uploads/" + id,
		status: http.StatusOK, reply: &upload,
		check: func() error { return upload.check(id) },
	})
	if Code(err) == CodeInvalidArtifact {
		return nil, nil
	}
	return orNil(&upload, err)
}

// RequestUpload asks for a capability to deliver one artifact. A repeat only
// leaves an unused capability behind.
func (s *Session) RequestUpload(ctx context.Context, tuple release.Tuple) (*Capability, error) {
	var capability Capability
	err := s.callRepeatedly(ctx, request{
		step: "upload request", method: http.MethodPost, url: "/component-uploads", json: tuple,
		status: http.StatusCreated, reply: &capability,
		check: func() error { return capability.check(s.issuer) },
	})
	return orNil(&capability, err)
}

// Deliver sends the artifact, once.
func (s *Session) Deliver(ctx context.Context, capability *Capability, script []byte) error {
	return s.send(ctx, request{
		step: "delivery", method: http.MethodPut, url: capability.URL,
		bearer: capability.Token, script: script, status: http.StatusNoContent,
	})
}

// Finalize makes a delivered upload a release, which is safe to do twice.
func (s *Session) Finalize(ctx context.Context, uploadID string, tuple release.Tuple) error {
	var record Release
	return s.callRepeatedly(ctx, request{
		step: "finalization", method: http.MethodPost, url: "/component-uploads/" + uploadID + ":finalize",
		json: struct{}{}, status: http.StatusOK, reply: &record,
		check: func() error { return record.checkEcho(tuple) },
	})
}

// Activate moves the pointer from one generation to another, once.
func (s *Session) Activate(ctx context.Context, tuple release.Tuple, expected, generation int64) (*Pointer, error) {
	var pointer Pointer
	err := s.call(ctx, request{
		step: "activation", method: http.MethodPost, url: "/component-releases:activate",
		json:   map[string]any{"sha256": tuple.SHA256, "expected_generation": expected, "generation": generation},
		status: http.StatusOK, reply: &pointer,
		check: func() error { return pointer.checkEcho(s.Home, tuple, generation) },
	})
	return orNil(&pointer, err)
}

func orNil[T any](reply *T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return reply, nil
}
