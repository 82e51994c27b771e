package config

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"
)

// TLS says how connections to the TLS port are secured.
type TLS struct {
	Port                             int // or AutoPort. Zero is off.
	CertFile, KeyFile                string
	CACertFile, CACertDir            string
	AuthClients                      ClientAuth
	Protocols, Ciphers, CipherSuites string
	SessionCaching                   bool
	SessionTimeout                   int // in seconds

	// Loaded is what LoadTLS made of the rest. Being part of the settings, it changes with them
	// or not at all.
	Loaded *tls.Config
}

// ClientAuth says whether a client needs a certificate.
type ClientAuth string

// The choices. A certificate that is optional must still be valid.
const (
	NoCertificate       ClientAuth = "no"
	RequireCertificate  ClientAuth = "yes"
	OptionalCertificate ClientAuth = "optional"
)

func (c *Config) tlsSettings() table {
	t := &c.TLS
	settings := table{
		{
			Name: "tls-port", Default: "0", Access: Immutable,
			Doc:   "The port for TLS, on the addresses of bind; 0 is none, and auto picks a free one.",
			value: port(&t.Port),
		},
		{
			Name: "tls-cert-file", Default: "",
			Doc:   "The server's certificate and then any intermediate ones, in PEM form; setting any tls- setting reads all the files again.",
			value: text(&t.CertFile),
		},
		{
			Name: "tls-key-file", Default: "",
			Doc:   "The certificate's private key, in PEM form and not encrypted.",
			value: text(&t.KeyFile),
		},
		{
			Name: "tls-ca-cert-file", Default: "",
			Doc:   "A PEM file of the authorities that sign clients' certificates.",
			value: text(&t.CACertFile),
		},
		{
			Name: "tls-ca-cert-dir", Default: "",
			Doc:   "A folder of such files, of which those count that have the names that openssl rehash gives.",
			value: text(&t.CACertDir),
		},
		{
			Name: "tls-auth-clients", Default: "yes",
			Doc:   "Whether a TLS client must show a certificate: yes, no, or optional, which checks one if it is shown.",
			value: choice(&t.AuthClients, NoCertificate, RequireCertificate, OptionalCertificate),
		},
		{
			Name: "tls-protocols", Default: "",
			Doc:   "The versions to allow, out of TLSv1, TLSv1.1, TLSv1.2 and TLSv1.3; empty means the last two.",
			value: text(&t.Protocols),
		},
		{
			Name: "tls-ciphers", Default: "",
			Doc:   "The [ciphers](networking.md#versions-and-ciphers) to allow up to TLS 1.2, by OpenSSL's names with colons between.",
			value: text(&t.Ciphers),
		},
		{
			Name: "tls-ciphersuites", Default: "",
			Doc:   "The ciphers of TLS 1.3, where a list that leaves out one of the usual three is an error, as they cannot be turned off.",
			value: text(&t.CipherSuites),
		},
		{
			Name: "tls-session-caching", Default: "yes",
			Doc:   "Whether a client may resume an earlier TLS session, which spares it a full handshake.",
			value: boolean(&t.SessionCaching),
		},
		{
			Name: "tls-session-cache-timeout", Default: "300",
			Doc:   "For how many seconds after a connection began its TLS session may be resumed, up to a week.",
			value: integer(&t.SessionTimeout, 0, math.MaxInt32),
		},
	}
	for i := range settings {
		settings[i].verify = c.LoadTLS
	}
	return settings
}

// LoadTLS reads the files and sets TLS.Loaded, if there is a TLS port.
func (c *Config) LoadTLS() (err error) {
	if c.TLS.Port == 0 {
		return nil
	}
	if c.TLS.Loaded, err = c.buildTLS(); err != nil {
		return fmt.Errorf("Unable to update TLS configuration: %w", err)
	}
	return nil
}

func (c *Config) buildTLS() (*tls.Config, error) {
	// Small first records help a browser to draw a page early, and would only cost time here.
	built := &tls.Config{SessionTicketsDisabled: !c.TLS.SessionCaching, DynamicRecordSizingDisabled: true}
	limitSessions(built, time.Duration(c.TLS.SessionTimeout)*time.Second, time.Now)
	if err := c.TLS.restrict(built); err != nil {
		return nil, err
	}
	identity, err := c.loadIdentity()
	if err != nil {
		return nil, err
	}
	built.Certificates = []tls.Certificate{identity}
	if c.TLS.AuthClients == NoCertificate {
		return built, nil
	}
	if built.ClientAuth = tls.RequireAndVerifyClientCert; c.TLS.AuthClients == OptionalCertificate {
		built.ClientAuth = tls.VerifyClientCertIfGiven
	}
	built.ClientCAs, err = c.loadAuthorities()
	return built, err
}

func (c *Config) loadIdentity() (tls.Certificate, error) {
	if c.TLS.CertFile == "" || c.TLS.KeyFile == "" {
		return tls.Certificate{}, errors.New("tls-port needs tls-cert-file and tls-key-file")
	}
	certificate, err := readPEM(c.InDir(c.TLS.CertFile))
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("tls-cert-file: %w", err)
	}
	key, err := readPEM(c.InDir(c.TLS.KeyFile))
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("tls-key-file: %w", err)
	}
	identity, err := tls.X509KeyPair(certificate, key)
	switch {
	case err == nil:
		return identity, nil
	case bytes.Contains(key, []byte("BEGIN ENCRYPTED")), bytes.Contains(key, []byte("4,ENCRYPTED")):
		return identity, errors.New("tls-key-file is encrypted: decrypt it with openssl pkey")
	}
	return identity, fmt.Errorf("tls-cert-file and tls-key-file: %w", err)
}

// loadAuthorities never returns a nil pool, which would stand for all the public authorities.
func (c *Config) loadAuthorities() (*x509.CertPool, error) {
	var paths []string
	if c.TLS.CACertFile != "" {
		paths = append(paths, c.InDir(c.TLS.CACertFile))
	}
	if c.TLS.CACertDir != "" {
		hashed, err := hashedFiles(c.InDir(c.TLS.CACertDir))
		if err != nil {
			return nil, fmt.Errorf("tls-ca-cert-dir: %w", err)
		}
		paths = append(paths, hashed...)
	}
	if len(paths) == 0 {
		return nil, errors.New("tls-auth-clients needs tls-ca-cert-file, or a tls-ca-cert-dir prepared with openssl rehash, unless it is no")
	}
	pool := x509.NewCertPool()
	for _, path := range paths {
		text, err := readPEM(path)
		if err != nil {
			return nil, fmt.Errorf("the authorities' certificates: %w", err)
		}
		if !pool.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%q holds no certificate in PEM form", path)
		}
	}
	return pool, nil
}

// hashedFiles returns the files of a folder that OpenSSL would trust, which have names such as
// 5ed36f99.0. To trust any other would let in clients that Redis keeps out.
func hashedFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if ok, _ := filepath.Match("????????.[0-9]", entry.Name()); ok { // The pattern is valid.
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// readPEM reads an ordinary file. Any other could keep the server waiting for ever.
func readPEM(path string) ([]byte, error) {
	const maxSize = 16 << 20
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return nil, fmt.Errorf("%q is not an ordinary file of at most 16 MB", path)
	}
	text, err := os.ReadFile(path)
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}
