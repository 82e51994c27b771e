package config

import (
	"crypto/tls"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/testcert"
)

func TestASessionEndsAfterItsTimeout(t *testing.T) {
	id, err := testcert.New(t.TempDir())
	require.NoError(t, err)
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		now := time.Now()
		server, client := &tls.Config{Certificates: []tls.Certificate{id.Certificate}}, id.ClientConfig()
		limitSessions(server, time.Minute, func() time.Time { return now })
		client.MaxVersion, client.ClientSessionCache = version, tls.NewLRUClientSessionCache(1)
		resumesAfter := func(d time.Duration) bool {
			now = now.Add(d)
			near, far := net.Pipe()
			sent := make(chan error)
			go func() {
				_, err := tls.Server(far, server).Write([]byte("+"))
				sent <- err
			}()
			conn := tls.Client(near, client)
			_, err := conn.Read(make([]byte, 1)) // The ticket comes first.
			require.NoError(t, err)
			require.NoError(t, <-sent)
			return conn.ConnectionState().DidResume
		}
		assert.False(t, resumesAfter(0))
		assert.True(t, resumesAfter(59*time.Second))
		assert.False(t, resumesAfter(time.Minute))
	}
}
