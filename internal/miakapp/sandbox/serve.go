package sandbox

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Listen opens a TLS listener on loopback, for Serve. With port 0 it takes the
// port of the last run, so that projects and contexts which name the sandbox
// still find it; the first run takes any free one.
func (p *Plane) Listen(port int) (net.Listener, error) {
	wanted := strconv.Itoa(port)
	if port == 0 {
		var err error
		if wanted, err = p.setting("port", func(*sql.Tx) (string, error) { return "0", nil }); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", wanted))
	if err != nil {
		return nil, err
	}
	certificate, err := p.certificate()
	if err == nil {
		err = putSetting(p.db, "port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	if err != nil {
		listener.Close()
		return nil, err
	}
	if p.opts.Issuer == "" {
		p.opts.Issuer = "https://" + listener.Addr().String()
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), nil
}

// Issuer is the URL that the Plane advertises.
func (p *Plane) Issuer() string { return p.opts.Issuer }

// Serve answers requests until ctx ends, then lets those under way finish.
func (p *Plane) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: p, ErrorLog: p.log, ReadTimeout: time.Minute, WriteTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
