package server_test

import (
	"crypto/tls"
	"net"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"miniredisd/server"
)

func TestMaxClients(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--maxclients", "2")
		first, second := dial(t, s), dial(t, s)
		first.ping()
		second.ping()

		refused := dial(t, s)
		refused.exchange("SET ran 1\r\n", "-ERR max number of clients reached\r\n")
		refused.expectEnd()
		assert.Equal(t, 1, first.info("rejected_connections"))

		require.NoError(t, second.socket.Close())
		first.awaitInfo("connected_clients", 1)
		dial(t, s).exchange("EXISTS ran\r\n", ":0\r\n")
	})
}

func TestLingeringEndsThoughTheClientGoesOnSending(t *testing.T) {
	t.Parallel()
	onBothTransports(t, func(t *testing.T, options server.Options) {
		t.Parallel()
		p := dial(t, startServer(t, options))
		p.exchange("QUIT\r\n", "+OK\r\n")
		eventually(t, "the server hangs up", func() bool {
			_, err := p.socket.Write([]byte("PING\r\n"))
			require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
			return err != nil
		})
	})
}

func TestStopEndsConnectionsInEveryState(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		running := goleak.IgnoreCurrent()
		s := startServer(t, options.WithPatience(2*hung))
		idle, partial, stuck, lingering := dial(t, s), dial(t, s), dial(t, s), dial(t, s)
		idle.ping()
		partial.exchange("PING\r\n*2\r\n$3\r\nGE", "+PONG\r\n")
		stuck.clog()
		lingering.exchange("QUIT\r\n", "+OK\r\n")

		stopServer(t, s)
		goleak.VerifyNone(t, running)
		for _, p := range []*peer{idle, partial, stuck, lingering} {
			p.expectCutOff()
		}
	})
}

func TestShutdownEndsAPipeline(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		p := dial(t, s)
		p.exchange("INCR n\r\nSHUTDOWN NOSAVE\r\nINCR n\r\n", ":1\r\n")
		assert.Zero(t, p.expectCutOff())
		select {
		case <-s.Done():
			assert.NoError(t, s.Err())
		case <-time.After(hung):
			t.Fatal("the server did not stop")
		}
	})
}

func TestStartSaysWhyItCannotListen(t *testing.T) {
	taken := listenOnLoopback(t).Addr().String()
	_, port, err := net.SplitHostPort(taken)
	require.NoError(t, err)
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"--port", port, "--bind", "127.0.0.1"}, "cannot listen on " + taken + ": "},
		{[]string{"--port", "0"}, "port is 0"},
		{[]string{"--port", "http"}, "port"},
	} {
		_, err := server.Start(t.Context(), server.Options{Args: c.args})
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "\n")
	}
}

func TestAFailedStartClosesItsListeners(t *testing.T) {
	listener := listenOnLoopback(t)
	_, err := server.Start(t.Context(), server.Options{Args: []string{"--no-such-setting", "1"}, Listeners: []net.Listener{listener}})
	require.Error(t, err)
	assert.ErrorIs(t, listener.Close(), net.ErrClosed)
}

// listenWithTLS returns a listener with a new certificate, and a way to connect to it.
func listenWithTLS(t *testing.T) (net.Listener, func() *peer) {
	t.Helper()
	id := newIdentity(t)
	listener := tls.NewListener(listenOnLoopback(t), &tls.Config{Certificates: []tls.Certificate{id.Certificate}})
	return listener, func() *peer { return dialTLS(t, listener.Addr().String(), id.ClientConfig()) }
}

func TestTLSBesidePlainTCP(t *testing.T) {
	secure, dialTLS := listenWithTLS(t)
	s := startServer(t, server.Options{Listeners: []net.Listener{listenOnLoopback(t), secure}})
	reply := dial(t, s).store("k", mb)

	p := dialTLS()
	p.exchange("GET k\r\n*x\r\n", reply+"-ERR Protocol error: invalid multibulk length\r\n")
	p.expectEnd()

	stuck := dialTLS()
	stuck.clog()
	stopServer(t, s)
}

func TestARefusedTLSClientCannotStayBySayingNothing(t *testing.T) {
	t.Parallel()
	secure, dialTLS := listenWithTLS(t)
	s := startServer(t, server.Options{Listeners: []net.Listener{secure}}, "--maxclients", "1")
	dialTLS().ping()
	dial(t, s).expectCutOff()
}

func TestAnIdleConnectionKeepsNoBuffers(t *testing.T) {
	heapInUse := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // Pools take two collections to empty.
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		const count, testsOwn = 100, 6 * kb
		s := startServer(t, options)
		reply := dial(t, s).store("k", 100*kb)
		before := heapInUse()
		for range count {
			dial(t, s).exchange("GET k\r\n", reply)
		}
		assert.Less(t, (heapInUse()-before)/count, 8*kb+testsOwn)
	})
}
