package client

import (
	"context"
	"sync"
	"time"

	"github.com/bifold/bifold/internal/miakapp/ident"
)

// tokenReuse is well inside a token's five minutes.
const tokenReuse = time.Minute

// Tokens lets the sessions of a long-lived process share access tokens, since a
// key is allowed only 32 exchanges a minute. A token outlives the revocation of
// its key, so use it for reads only. The zero value is ready for concurrent use.
type Tokens struct {
	mu   sync.Mutex
	held map[tokenOwner]heldToken
}

type tokenOwner struct {
	home ident.Home
	key  string
}

type heldToken struct {
	token string
	since time.Time
}

// SignIn is Client.SignIn with a recent token, where there is one.
func (t *Tokens) SignIn(ctx context.Context, c *Client, homeID string, key ident.Key) (*Session, error) {
	// Held through the exchange, so that a burst of calls makes only one.
	t.mu.Lock()
	defer t.mu.Unlock()
	owner := tokenOwner{ident.Home{ID: homeID, Issuer: c.issuer}, key.Reveal()}
	if held, ok := t.held[owner]; ok && time.Since(held.since) < tokenReuse {
		return &Session{Client: c, Home: owner.home, key: key, token: held.token}, nil
	}
	session, err := c.SignIn(ctx, homeID, key)
	if err != nil {
		return nil, err
	}
	if t.held == nil {
		t.held = map[tokenOwner]heldToken{}
	}
	t.held[owner] = heldToken{session.token, time.Now()}
	return session, nil
}
