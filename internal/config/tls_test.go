package config

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/testcert"
)

func TestLoadTLS(t *testing.T) {
	dir := t.TempDir()
	id, err := testcert.New(dir)
	require.NoError(t, err)
	certificate, err := os.ReadFile(id.CertFile)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"notepad.pem":   "\ufeff" + strings.ReplaceAll(string(certificate), "\n", "\r\n"),
		"encrypted.pem": "-----BEGIN ENCRYPTED PRIVATE KEY-----\nAAAA\n-----END ENCRYPTED PRIVATE KEY-----\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}

	for flags, refusal := range map[string]string{
		"--tls-cert-file=notepad.pem,--tls-ca-cert-file=notepad.pem":        "",
		"--tls-ca-cert-file=,--tls-auth-clients=no":                         "",
		"--tls-ciphersuites=TLS_AES_256_GCM_SHA384,--tls-protocols=TLSv1.2": "",
		"--tls-ciphers=RC4,--tls-protocols=tlsv1.3":                         "",

		"--tls-key-file=":                                 "needs tls-cert-file and tls-key-file",
		"--tls-key-file=missing":                          filepath.Join(dir, "missing"),
		"--tls-key-file=.":                                "not an ordinary file",
		"--tls-key-file=encrypted.pem":                    "is encrypted",
		"--tls-ca-cert-file=,--tls-auth-clients=optional": "needs tls-ca-cert-file",
		"--tls-ca-cert-file=,--tls-ca-cert-dir=.":         "openssl rehash",
		"--tls-ca-cert-file=key.pem":                      "holds no certificate",
		"--tls-protocols=SSLv3":                           `"SSLv3" is not`,
		"--tls-protocols=TLSv1.1 TLSv1.3":                 "TLS 1.2 cannot be left out",
		"--tls-ciphersuites=TLS_AES_256_GCM_SHA384":       "TLS_AES_128_GCM_SHA256 cannot be turned off",
		"--tls-ciphers=DHE-RSA-AES256-GCM-SHA384":         "allows none",
		"--tls-ciphers=DEFAULT:@SECLEVEL=3":               "not understood",
		"--tls-ciphers=DEFAULT:!AESGMC":                   "not understood",
	} {
		c, err := ParseFlags(append(append(id.ServerFlags(), "--dir", dir, "--tls-port", "auto"), strings.Split(flags, ",")...))
		require.NoError(t, err, flags)
		if refusal == "" {
			assert.NoError(t, c.LoadTLS(), flags)
		} else {
			assert.ErrorContains(t, c.LoadTLS(), refusal, flags)
		}
	}
}

func TestCipherLists(t *testing.T) {
	const aes128, aes256 = tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
	for list, want := range map[string][]uint16{
		"ECDHE-RSA-AES256-GCM-SHA384:DHE-RSA-AES256-GCM-SHA384": {aes256},
		"EECDH+AESGCM:!ECDSA:@STRENGTH":                         {aes128, aes256},
		"!AES128,HIGH !aNULL !MD5 !SHA1 !CHACHA20 !aECDSA":      {aes256},
		"ALL:-HIGH:aRSA+AESGCM+AES128":                          {aes128},
	} {
		got, err := chooseCiphers(list)
		require.NoError(t, err, list)
		assert.Equal(t, want, got, list)
	}
}
