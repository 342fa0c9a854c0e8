package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bifold/bifold/internal/safefile"
)

const (
	// macOS refuses a server certificate that lasts more than 825 days.
	certificateLifetime = 730 * 24 * time.Hour
	renewBeforeExpiry   = 30 * 24 * time.Hour
	maxPEMBytes         = 64 << 10
)

// CAFile is the certificate that a client must trust. Listen writes it.
func (p *Plane) CAFile() string { return filepath.Join(p.dir, "ca.pem") }

// certificate returns the server's certificate, and makes a new one where it is
// missing, damaged or about to expire.
func (p *Plane) certificate() (tls.Certificate, error) {
	path := filepath.Join(p.dir, "server.pem")
	bundle, err := safefile.Read(path, maxPEMBytes)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return tls.Certificate{}, err
	}
	pair, err := tls.X509KeyPair(bundle, bundle)
	if err != nil || p.opts.Now().Add(renewBeforeExpiry).After(pair.Leaf.NotAfter) {
		if bundle, err = newBundle(p.opts.Now()); err != nil {
			return pair, err
		}
		if err := safefile.Write(path, bundle, 0o600); err != nil {
			return pair, err
		}
		if pair, err = tls.X509KeyPair(bundle, bundle); err != nil {
			return pair, err
		}
	}
	authority := pair.Certificate[len(pair.Certificate)-1]
	return pair, safefile.Write(p.CAFile(), encodePEM("CERTIFICATE", authority), 0o644)
}

// newBundle returns a certificate for loopback, its authority and its key. The
// authority's own key is dropped, so trusting it trusts this one server only.
func newBundle(now time.Time) ([]byte, error) {
	authority := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Miakapp sandbox authority"},
		NotBefore: now.Add(-time.Hour), NotAfter: now.Add(certificateLifetime),
		KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true,
		SubjectKeyId: randomBytes(20),
	}
	server := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Miakapp sandbox"},
		NotBefore: authority.NotBefore, NotAfter: authority.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	authorityKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	serverKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	authorityDER, authorityErr := x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)
	serverDER, serverErr := x509.CreateCertificate(rand.Reader, server, authority, serverKey.Public(), authorityKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(serverKey)
	return slices.Concat(encodePEM("CERTIFICATE", serverDER), encodePEM("CERTIFICATE", authorityDER), encodePEM("PRIVATE KEY", keyDER)),
		errors.Join(authorityErr, serverErr, keyErr)
}

func encodePEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
