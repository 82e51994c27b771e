// Package testcert makes throwaway TLS certificates for tests and benchmarks.
package testcert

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
	"time"
)

// An Identity is a certificate for the loopback addresses, with its key. It suits a server or a
// client, and is its own authority.
type Identity struct {
	CertFile, KeyFile string
	Certificate       tls.Certificate
}

// New makes an identity, and writes its files into a folder.
func New(dir string) (Identity, error) {
	id := Identity{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return id, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "miniredisd test"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		NotBefore:   time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true,
	}
	certificate, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	encodedKey, keyErr := x509.MarshalPKCS8PrivateKey(key)
	err = errors.Join(certErr, keyErr, writePEM(id.CertFile, "CERTIFICATE", certificate), writePEM(id.KeyFile, "PRIVATE KEY", encodedKey))
	if err == nil {
		id.Certificate, err = tls.LoadX509KeyPair(id.CertFile, id.KeyFile)
	}
	return id, err
}

func writePEM(path, kind string, encoded []byte) error {
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: encoded}), 0o600)
}

// ServerFlags returns the flags with which a server has this identity, and expects it of clients.
func (id Identity) ServerFlags() []string {
	return []string{"--tls-cert-file", id.CertFile, "--tls-key-file", id.KeyFile, "--tls-ca-cert-file", id.CertFile}
}

// ClientConfig returns the settings of a client of such a server at 127.0.0.1.
func (id Identity) ClientConfig() *tls.Config {
	trusted := x509.NewCertPool()
	trusted.AddCert(id.Certificate.Leaf)
	return &tls.Config{RootCAs: trusted, ServerName: "127.0.0.1", Certificates: []tls.Certificate{id.Certificate}}
}
