// Package miniredis runs a Redis-compatible server inside a Go test.
//
//	m := miniredis.RunT(t)
//	client := redis.NewClient(&redis.Options{Addr: m.Addr()})
//
// It has the API of github.com/alicebob/miniredis/v2, on the engine that miniredisd runs in
// production. A test can reach the data directly ([Miniredis.Get], [Miniredis.DB]), move time
// ([Miniredis.FastForward]), make requests fail ([Miniredis.AddFault]), go back to a fixture
// ([Miniredis.Checkpoint]), see what was sent ([Miniredis.Record]), and do without sockets
// ([Miniredis.Dial]). It writes no file.
//
// All methods are safe for concurrent use, and return copies.
package miniredis

import (
	"context"
	"crypto/tls"
	"net"
	"strconv"
	"sync"
	"sync/atomic"

	"miniredisd/internal/backend"
	"miniredisd/internal/pipe"
	"miniredisd/miniredis/server"
)

// A Miniredis is a server and its data, which it keeps while it is stopped.
type Miniredis struct {
	// While a test holds the mutex, requests from connections wait.
	sync.Mutex

	// Ctx ends at the first Close.
	Ctx       context.Context
	CtxCancel context.CancelFunc

	backend  *backend.Backend
	selected atomic.Int64
	server   atomic.Pointer[server.Server]
	last     atomic.Pointer[endpoint] // nil until it has listened

	mu        sync.Mutex // for what follows
	clockTTL  bool
	passwords map[string]string // by user
}

// An endpoint is where a server listens, and how.
type endpoint struct {
	addr   *net.TCPAddr
	secure *tls.Config
}

// Tester is the part of *testing.T that [RunT] needs.
type Tester interface {
	Fatalf(string, ...any)
	Cleanup(func())
	Logf(format string, args ...any)
}

// NewMiniRedis returns a server that has not started. Its data can be used already.
func NewMiniRedis() *Miniredis {
	m := new(Miniredis)
	m.Ctx, m.CtxCancel = context.WithCancel(context.Background())
	m.backend = backend.New(backend.Commands(), &m.Mutex)
	m.server.Store(server.Over(m.backend))
	return m
}

// RunT starts a server on a free port, and closes it as the test ends.
func RunT(t Tester) *Miniredis {
	m, err := Run()
	if err != nil {
		t.Fatalf("could not start miniredis: %s", err)
	}
	t.Cleanup(m.Close)
	return m
}

// Run starts a server on a free port of 127.0.0.1.
func Run() (*Miniredis, error) { return RunTLS(nil) }

// RunTLS is [Run] with TLS.
func RunTLS(cfg *tls.Config) (*Miniredis, error) {
	m := NewMiniRedis()
	return m, m.StartTLS(cfg)
}

// Start listens on 127.0.0.1: on a free port the first time, and on the same port after that.
func (m *Miniredis) Start() error { return m.StartTLS(nil) }

// StartTLS is [Miniredis.Start] with TLS.
func (m *Miniredis) StartTLS(cfg *tls.Config) error {
	port := 0
	if last := m.last.Load(); last != nil {
		port = last.addr.Port
	}
	return m.StartAddrTLS("127.0.0.1:"+strconv.Itoa(port), cfg)
}

// StartAddr listens on an address, such as "127.0.0.1:6379".
func (m *Miniredis) StartAddr(addr string) error { return m.StartAddrTLS(addr, nil) }

// StartAddrTLS is [Miniredis.StartAddr] with TLS.
func (m *Miniredis) StartAddrTLS(addr string, cfg *tls.Config) error {
	listening, err := m.backend.Listen(addr, cfg)
	if err == nil {
		m.last.Store(&endpoint{listening, cfg})
	}
	return err
}

// Restart starts a closed server where it was listening before, with the data that it had.
func (m *Miniredis) Restart() error {
	if last := m.last.Load(); last != nil {
		return m.StartAddrTLS(last.addr.String(), last.secure)
	}
	return m.Start()
}

// Dial returns a connection in memory, which needs no port and works inside a testing/synctest
// bubble. A server that is not running starts, without a listener.
func (m *Miniredis) Dial() (net.Conn, error) {
	ours, theirs := pipe.New()
	m.backend.ServeConn(ours)
	return theirs, nil
}

// DialContext is Dial in the form that client libraries take. It ignores its arguments.
func (m *Miniredis) DialContext(_ context.Context, _, _ string) (net.Conn, error) { return m.Dial() }

// Close closes the listener and every connection, and leaves no goroutine. It forgets hooks, added
// commands and [Miniredis.SetError], and keeps the data. It waits for hooks to return, unless one
// of them calls it, and gives a running script until busy-reply-threshold (5 seconds) to end.
func (m *Miniredis) Close() {
	if !m.backend.Running() {
		return
	}
	m.CtxCancel()
	m.backend.Stop()
	m.backend.SetInterceptor(nil)
	m.server.Store(server.Over(m.backend))
}

// Addr returns the host and port that the server listens on, or last did. It is "" if it never has.
func (m *Miniredis) Addr() string {
	if last := m.last.Load(); last != nil {
		return last.addr.String()
	}
	return ""
}

// Host returns the host of [Miniredis.Addr].
func (m *Miniredis) Host() string {
	host, _, _ := net.SplitHostPort(m.Addr()) // Without an address, both parts are "".
	return host
}

// Port returns the port of [Miniredis.Addr].
func (m *Miniredis) Port() string {
	_, port, _ := net.SplitHostPort(m.Addr())
	return port
}

// Server gives access to hooks and added commands.
func (m *Miniredis) Server() *server.Server { return m.server.Load() }

// IsReadOnlyCommand reports whether a command reads keys and writes none.
func (m *Miniredis) IsReadOnlyCommand(cmd string) bool { return m.Server().IsReadOnlyCommand(cmd) }

// CommandCount returns how many commands have run since the start, those of scripts included.
func (m *Miniredis) CommandCount() int { return m.Server().TotalCommands() }

// CurrentConnectionCount returns the number of open connections.
func (m *Miniredis) CurrentConnectionCount() int { return m.Server().ClientsLen() }

// TotalConnectionCount returns the number of connections since the start.
func (m *Miniredis) TotalConnectionCount() int { return m.Server().TotalConnections() }

// SetError answers every request with an error, such as "LOADING wait", or with "" no longer. It
// takes the place of any hook.
func (m *Miniredis) SetError(msg string) {
	if msg == "" {
		m.Server().SetPreHook(nil)
		return
	}
	m.Server().SetPreHook(func(p *server.Peer, _ string, _ ...string) bool {
		p.WriteError(msg)
		return true
	})
}
