package server_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/testcert"
	"miniredisd/server"
)

func newIdentity(t *testing.T) testcert.Identity {
	t.Helper()
	id, err := testcert.New(t.TempDir())
	require.NoError(t, err)
	return id
}

// setting returns a value from CONFIG GET.
func (p *peer) setting(name string) string {
	p.t.Helper()
	p.exchange(request("CONFIG", "GET", name), "*2\r\n"+bulk(name))
	p.line()
	return p.line()
}

// startTLS returns a plain connection to a new server, and the address of its TLS port.
func startTLS(t *testing.T, options server.Options, id testcert.Identity, flags ...string) (admin *peer, addr string) {
	t.Helper()
	flags = append(append(id.ServerFlags(), "--bind", "127.0.0.1", "--tls-port", "auto"), flags...)
	admin = dial(t, startServer(t, options, flags...))
	return admin, "127.0.0.1:" + admin.setting("tls-port")
}

func dialPlain(t *testing.T, network, addr string) *peer {
	t.Helper()
	socket, err := net.Dial(network, addr)
	require.NoError(t, err)
	return newPeer(t, socket)
}

func dialTLS(t *testing.T, addr string, config *tls.Config) *peer {
	t.Helper()
	return newPeer(t, tls.Client(dialPlain(t, "tcp", addr).socket, config))
}

// admits reports whether a client gets as far as a reply.
func admits(t *testing.T, addr string, config *tls.Config) bool {
	t.Helper()
	p := dialTLS(t, addr, config)
	_, _ = p.socket.Write([]byte("PING\r\n")) // If it fails, so does the read.
	line, err := p.in.ReadString('\n')
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	return line == "+PONG\r\n"
}

// showing returns the settings of a client that trusts one identity and shows some certificate.
func showing(trusted testcert.Identity, shown tls.Certificate) *tls.Config {
	config := trusted.ClientConfig()
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &shown, nil }
	return config
}

func TestTLSCarriesEverySize(t *testing.T) {
	id := newIdentity(t)
	onBothTransports(t, func(t *testing.T, options server.Options) {
		admin, addr := startTLS(t, options.WithPatience(time.Millisecond), id)
		for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
			config := id.ClientConfig()
			config.MaxVersion = version
			p := dialTLS(t, addr, config)
			// Around the sizes of a record, a round and the loop's buffer.
			for _, size := range []int{0, 16*kb - 30, 16 * kb, 64 * kb, 128*kb - 31, 128 * kb, mb + 1} {
				reply := p.store("k", size)
				p.exchange("GET k\r\nPING\r\n", reply+"+PONG\r\n")
			}
			reply := p.store("k", 300*kb)
			p.send(strings.Repeat("GET k\r\n", 40) + "RPUSH sent 1\r\nQUIT\r\n")
			admin.exchange("BLPOP sent 0\r\n", "*2\r\n"+bulk("sent")+bulk("1")) // So the socket has been full.
			p.expect(strings.Repeat(reply, 40) + ":1\r\n+OK\r\n")
			p.expectEnd()
		}
	})
}

// A trickle sends a byte at a time.
type trickle struct{ net.Conn }

func (c trickle) Write(b []byte) (int, error) {
	for i := range b {
		if _, err := c.Conn.Write(b[i : i+1]); err != nil {
			return i, err
		}
	}
	return len(b), nil
}

func TestTLSRecordsMayArriveInPieces(t *testing.T) {
	id := newIdentity(t)
	onBothTransports(t, func(t *testing.T, options server.Options) {
		admin, addr := startTLS(t, options, id)
		socket := dialPlain(t, "tcp", addr).socket
		p := newPeer(t, tls.Client(trickle{socket}, id.ClientConfig()))
		p.exchange("SUBSCRIBE c\r\n", "*3\r\n"+bulk("subscribe")+bulk("c")+":1\r\n")
		admin.exchange("PUBLISH c hello\r\n", ":1\r\n")
		p.expect("*3\r\n" + bulk("message") + bulk("c") + bulk("hello"))

		newPeer(t, socket).send("PING\r\n") // not a record
		p.expectCutOff()
		admin.awaitInfo("connected_clients", 1)
	})
}

func TestClientCertificates(t *testing.T) {
	id, stranger := newIdentity(t), newIdentity(t)
	onBothTransports(t, func(t *testing.T, options server.Options) {
		admin, addr := startTLS(t, options, id)
		admitted := func() [3]bool {
			return [3]bool{
				admits(t, addr, id.ClientConfig()),
				admits(t, addr, showing(id, tls.Certificate{})),
				admits(t, addr, showing(id, stranger.Certificate)),
			}
		}
		assert.Equal(t, [3]bool{true, false, false}, admitted())
		admin.exchange("CONFIG SET tls-auth-clients optional\r\n", "+OK\r\n")
		assert.Equal(t, [3]bool{true, true, false}, admitted())
		admin.exchange("CONFIG SET tls-auth-clients no\r\n", "+OK\r\n")
		assert.Equal(t, [3]bool{true, true, true}, admitted())

		dir := t.TempDir()
		require.NoError(t, os.Link(stranger.CertFile, filepath.Join(dir, "5ed36f99.0")))
		require.NoError(t, os.Link(id.CertFile, filepath.Join(dir, "retired.pem")))
		admin.exchange(request("CONFIG", "SET", "tls-auth-clients", "yes", "tls-ca-cert-file", "", "tls-ca-cert-dir", dir), "+OK\r\n")
		assert.Equal(t, [3]bool{false, false, true}, admitted())
	})
}

func TestConfigSetReloadsCertificates(t *testing.T) {
	old, renewed := newIdentity(t), newIdentity(t)
	admin, addr := startTLS(t, server.Options{}, old)
	resuming := old.ClientConfig()
	resuming.ClientSessionCache, resuming.InsecureSkipVerify = tls.NewLRUClientSessionCache(1), true
	dialTLS(t, addr, resuming).ping()
	early := dialTLS(t, addr, resuming)
	early.ping()
	assert.True(t, early.socket.(*tls.Conn).ConnectionState().DidResume)

	admin.send(request("CONFIG", "SET", "tls-cert-file", renewed.CertFile, "hz", "20"))
	assert.Contains(t, admin.line(), "(possibly related to argument 'tls-cert-file') - Unable to update TLS configuration")
	assert.Equal(t, "10", admin.setting("hz"))
	assert.True(t, admits(t, addr, old.ClientConfig()))

	require.NoError(t, os.Rename(renewed.CertFile, old.CertFile))
	require.NoError(t, os.Rename(renewed.KeyFile, old.KeyFile))
	admin.exchange(request("CONFIG", "SET", "tls-cert-file", old.CertFile), "+OK\r\n")
	assert.True(t, admits(t, addr, renewed.ClientConfig()))
	assert.False(t, admits(t, addr, resuming), "a session outlived its authority")
	early.ping()
}

func TestVersionsAndCiphersAreEnforced(t *testing.T) {
	id := newIdentity(t)
	admin, addr := startTLS(t, server.Options{}, id, "--tls-protocols", "TLSv1.3")
	offering := func(suite uint16) bool {
		config := id.ClientConfig()
		config.MaxVersion, config.CipherSuites = tls.VersionTLS12, []uint16{suite}
		return admits(t, addr, config)
	}
	assert.False(t, offering(tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384))
	admin.exchange("CONFIG SET tls-protocols TLSv1.2 tls-ciphers ECDHE-ECDSA-AES256-GCM-SHA384\r\n", "+OK\r\n")
	assert.True(t, offering(tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384))
	assert.False(t, offering(tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256))
}

func TestAStalledHandshake(t *testing.T) {
	id := newIdentity(t)
	onBothTransports(t, func(t *testing.T, options server.Options) {
		t.Run("holds up neither clients nor stopping", func(t *testing.T) {
			_, addr := startTLS(t, options.WithHandshakeTime(2*hung), id)
			dialPlain(t, "tcp", addr).send("\x16\x03")
			dialTLS(t, addr, id.ClientConfig()).ping()
		})
		t.Run("is timed out", func(t *testing.T) {
			_, addr := startTLS(t, options.WithHandshakeTime(10*time.Millisecond), id)
			dialPlain(t, "tcp", addr).expectCutOff()
		})
		t.Run("counts towards a limit", func(t *testing.T) {
			admin, addr := startTLS(t, options.WithHandshakeTime(2*hung), id, "--maxclients", "1")
			for range 8 {
				dialPlain(t, "tcp", addr)
			}
			dialPlain(t, "tcp", addr).expectCutOff()
			assert.Equal(t, 1, admin.info("rejected_connections"))
		})
	})
}

func TestTLSAlone(t *testing.T) {
	id := newIdentity(t)
	s := startServer(t, server.Options{Listeners: []net.Listener{}},
		append(id.ServerFlags(), "--port", "0", "--bind", "127.0.0.1", "--tls-port", "auto")...)
	p := dialTLS(t, s.Addr(), id.ClientConfig())
	assert.Equal(t, "0", p.setting("port"))
	assert.Equal(t, s.Addr(), fmt.Sprint("127.0.0.1:", p.setting("tls-port")))

	plain := dial(t, s)
	plain.send("PING\r\n")
	plain.expectCutOff()
}
