package sandbox

import (
	"crypto/ed25519"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	tokenLifetime = 300 * time.Second
	tokenType     = "at+jwt"
	maxTokenBytes = 8192
)

func (p *Plane) audience() string { return p.opts.Issuer + "/v1/components" }

func (p *Plane) publicKey() ed25519.PublicKey { return p.signingKey.Public().(ed25519.PublicKey) }

func (p *Plane) signingKeyID() string { return hashOf(string(p.publicKey()))[:16] }

func (p *Plane) discovery(*http.Request) (reply, error) {
	issuer := p.opts.Issuer
	document := object{
		"schema":                       "miakapp.control-plane-discovery/1",
		"issuer":                       issuer,
		"jwks_uri":                     issuer + "/.well-known/jwks.json",
		"exchange_endpoint":            issuer + "/v1/access-tokens:exchange",
		"user_relay_exchange_endpoint": issuer + "/v1/user-relay-tokens:exchange",
		"push_audience":                issuer + "/v1/push",
		"components_audience":          p.audience(),
		"home_url_template":            p.homeURLTemplate(),
	}
	return jsonReply(http.StatusOK, document).cacheable("public, max-age=300"), nil
}

func (p *Plane) publicKeys(*http.Request) (reply, error) {
	return jsonReply(http.StatusOK, object{"keys": []object{{
		"kty": "OKP", "crv": "Ed25519", "use": "sig", "alg": "EdDSA",
		"kid": p.signingKeyID(), "x": encoding.EncodeToString(p.publicKey()),
	}}}).cacheable("public, max-age=300"), nil
}

func (p *Plane) exchange(r *http.Request) (reply, error) {
	if err := p.admit(exchangesPerSource.one(source(r))); err != nil {
		return reply{}, err
	}
	var request struct {
		Purpose string `json:"purpose"`
	}
	if err := readJSON(r, &request); err != nil {
		return reply{}, err
	}
	if request.Purpose != "components" {
		return reply{}, because(errRequest, `the sandbox knows only the purpose "components"`)
	}
	key, err := p.loadKey(bearer(r))
	if err != nil {
		return reply{}, err
	}
	if !slices.Contains(strings.Fields(key.scopes), ScopePublish) {
		return reply{}, errScope
	}
	if err := p.admit(exchangesPerKey.one(key.id), exchangesPerHome.one(key.home)); err != nil {
		return reply{}, err
	}

	now := p.opts.Now()
	expiry := now.Add(tokenLifetime).Unix()
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{
		"iss": p.opts.Issuer, "sub": key.home, "aud": p.audience(), "iat": now.Unix(), "exp": expiry,
		"jti": newID(), "client_id": key.id, "scope": ScopePublish,
	})
	token.Header["typ"], token.Header["kid"] = tokenType, p.signingKeyID()
	signed, err := token.SignedString(p.signingKey)
	return jsonReply(http.StatusOK, object{
		"schema":        "miakapp.access-token/1",
		"access_token":  signed,
		"token_type":    "Bearer",
		"expires_at_ms": expiry * 1000,
		"key":           object{"id": key.id, "label": key.label},
	}), err
}

type homeKey struct{ id, home, label, scopes string }

func (p *Plane) loadKey(presented string) (homeKey, error) {
	parts := homeKeyPattern.FindStringSubmatch(presented)
	if parts == nil {
		return homeKey{}, because(errHomeKey, "it is missing or malformed")
	}
	key, hash := homeKey{id: parts[1]}, ""
	err := p.db.QueryRow(`SELECT home, label, scopes, secret_hash FROM home_keys WHERE id = ? AND NOT revoked`, key.id).
		Scan(&key.home, &key.label, &key.scopes, &hash)
	if err == nil && !matchesHash(parts[2], hash) {
		err = errHomeKey
	}
	return key, ifMissing(err, because(errHomeKey, "it is unknown or revoked"))
}

// publisher is who a valid access token speaks for.
type publisher struct{ home, keyID string }

// verifyToken checks the access token alone, whatever home the path names.
func (p *Plane) verifyToken(r *http.Request) (publisher, error) {
	presented := bearer(r)
	if len(presented) > maxTokenBytes {
		return publisher{}, errAccessToken
	}
	var claims struct {
		jwt.RegisteredClaims
		ClientID string `json:"client_id"`
	}
	// This key signs tokens of one type and scope only, so neither needs a check.
	_, err := jwt.ParseWithClaims(presented, &claims, func(*jwt.Token) (any, error) { return p.publicKey(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithStrictDecoding(),
		jwt.WithIssuer(p.opts.Issuer), jwt.WithAudience(p.audience()),
		jwt.WithExpirationRequired(), jwt.WithTimeFunc(p.opts.Now))
	if err != nil {
		return publisher{}, because(errAccessToken, "%q", err)
	}
	return publisher{claims.Subject, claims.ClientID}, nil
}

// authorize checks that the home in the path exists and that the token is for it.
func (p *Plane) authorize(r *http.Request) (publisher, error) {
	who, err := p.verifyToken(r)
	if err != nil {
		return who, err
	}
	if _, _, err := loadPointer(p.db, r.PathValue("home")); err != nil {
		return who, ifMissing(err, errNoHome)
	}
	return who, who.checkHome(r)
}

func (who publisher) checkHome(r *http.Request) error {
	if who.home != r.PathValue("home") {
		return because(errAccessToken, "it is for the home %s", who.home)
	}
	return nil
}
