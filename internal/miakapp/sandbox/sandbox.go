// Package sandbox is a local Miakapp control plane to rehearse on. It is written
// from the publication protocol and shares no code with the client, so that each
// checks the other. What a home's owner does in a browser on the hosted service
// is done here through the methods of Plane, never through an endpoint.
package sandbox

import (
	"cmp"
	"crypto/ed25519"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"
	"time"
)

// Options change how a Plane behaves. The zero value follows the protocol.
type Options struct {
	// Issuer is the URL at which clients reach the Plane, possibly through a
	// proxy. It may have a path. Listen sets it when it is empty.
	Issuer string
	// NoPointerRead acts as a server from before the pointer could be read.
	NoPointerRead bool
	// NoRateLimits never answers 429.
	NoRateLimits bool
	// Now replaces the clock.
	Now func() time.Time
	// Log gets one line for each request.
	Log io.Writer
}

// Plane is a control plane whose data is in one folder. It is an http.Handler,
// and several processes may have the same folder open.
type Plane struct {
	opts       Options
	dir        string
	db         *sql.DB
	signingKey ed25519.PrivateKey
	routes     []route
	rates      rateLimiter
	log        *log.Logger
}

// Open opens the control plane in dir, and creates it if there is none.
func Open(dir string, opts Options) (*Plane, error) {
	if _, err := url.Parse(opts.Issuer); err != nil {
		return nil, err
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	db, err := openDatabase(dir)
	if err != nil {
		return nil, err
	}
	p := &Plane{opts: opts, dir: dir, db: db, routes: newRoutes(), log: log.New(cmp.Or(opts.Log, io.Discard), "", log.Ltime)}
	seed, err := p.setting("signing_seed", func(*sql.Tx) (string, error) { return newSecret(), nil })
	if err == nil && !is32Bytes(seed) {
		err = fmt.Errorf("the signing key in %s is damaged", dir)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	raw, _ := encoding.DecodeString(seed)
	p.signingKey = ed25519.NewKeyFromSeed(raw)
	return p, nil
}

// Close closes the database.
func (p *Plane) Close() error { return p.db.Close() }
