// Package backend is the server inside a Go test. Packages miniredis and miniredis/server give it
// the API of alicebob/miniredis.
//
// It is the production engine and transport, put together for a different life:
//
//   - The engine outlives its connections. A run is the time from Listen or ServeConn to Stop, and
//     the data stays from one run to the next.
//   - A test may start thousands, so the arena is on the heap, there is no event loop and no
//     storage, and the settings and commands are prepared once for all.
//   - A test's own code can take over any request (hook.go).
//   - Background work is on a timer that slows down when nothing happens (janitor.go).
package backend

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/pipe"
	"miniredisd/server"
)

// Databases is how many there are. alicebob/miniredis has no limit, so tests go beyond 16.
const Databases = 1024

var settings = sync.OnceValue(func() config.Config {
	c := config.Default()
	c.Databases, c.SavePoints, c.TestMode, c.TCPKeepAlive = Databases, nil, true, 0
	c.ProtectedMode = false // Only loopback is served, unless the test names another address for its containers.
	return c
})

// A Backend is an engine and whatever is serving it. It is safe for concurrent use.
type Backend struct {
	Engine *engine.Engine
	Clock  *clock.Adjustable

	run       atomic.Pointer[run] // nil between runs
	lifecycle sync.Mutex          // held while a run starts, gains a listener or stops

	// These are under the engine's lock.
	direct *engine.Direct
	hook   hook
	swept  int64 // the expiry time up to which keys have been removed
}

type run struct {
	ctx     context.Context
	end     context.CancelFunc
	serving sync.WaitGroup
	janitor janitor
	callers callers
	addr    atomic.Pointer[net.TCPAddr]
	handed  *pipe.Listener // nil until ServeConn needs it
}

// New returns a backend that is not running, and whose expiry time stands still. While a test holds
// freeze, which may be nil, requests wait.
func New(commands *engine.Table, freeze *sync.Mutex) *Backend {
	b := &Backend{Clock: clock.NewAdjustable()}
	b.Clock.StopExpiry(true)
	crashLog := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})) // Nothing else is an error.
	b.hook = hook{backend: b, freeze: freeze}
	b.Engine = engine.New(engine.Options{
		Config: settings(), Commands: commands, Host: host{b}, Hook: &b.hook, Logger: crashLog,
		Clock: b.Clock, Arena: arena.NewOnHeap(), Seed: new(uint64),
	})
	b.direct = b.Engine.NewDirect(func() {})
	return b
}

// host lets SHUTDOWN close the connections. Stop still has to end the run.
type host struct{ backend *Backend }

func (h host) Shutdown() {
	if r := h.backend.run.Load(); r != nil {
		r.end()
	}
}

// Listen serves a TCP address, with TLS unless secure is nil, and returns it with its port.
func (b *Backend) Listen(address string, secure *tls.Config) (*net.TCPAddr, error) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	if err := b.Engine.Crashed(); err != nil {
		return nil, err
	}
	r := b.running()
	// Keep-alive and multipath cost system calls for each connection, and do nothing for a test.
	dialect := net.ListenConfig{KeepAlive: -1}
	dialect.SetMultipathTCP(false)
	listener, err := dialect.Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().(*net.TCPAddr)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	b.Engine.Locked(func(*engine.Ctx) {
		changed := *b.Engine.Config()
		changed.Port = addr.Port
		b.Engine.SetConfig(changed)
	})
	r = b.begin(r)
	r.addr.Store(addr)
	b.serve(r, listener)
	return addr, nil
}

// ServeConn serves one connection.
func (b *Backend) ServeConn(conn net.Conn) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	r := b.begin(b.running())
	if r.handed == nil {
		r.handed = pipe.NewListener()
		b.serve(r, r.handed)
	}
	r.handed.Hand(conn)
}

// running returns the run, if there is one that SHUTDOWN has not ended.
func (b *Backend) running() *run {
	if r := b.run.Load(); r != nil && r.ctx.Err() != nil {
		b.stop()
	}
	return b.run.Load()
}

// begin returns r, or if that is nil a new run.
func (b *Backend) begin(r *run) *run {
	if r == nil {
		r = new(run)
		r.ctx, r.end = context.WithCancel(context.Background())
		r.janitor.start(b.Engine)
		b.Engine.Locked(func(*engine.Ctx) { b.Engine.Stats.Reset() })
		b.run.Store(r)
	}
	return r
}

func (b *Backend) serve(r *run, listener net.Listener) {
	r.serving.Go(func() { server.ServeEngine(r.ctx, b.Engine, listener) })
}

// Running reports whether a run is under way.
func (b *Backend) Running() bool { return b.run.Load() != nil }

// Stopping returns a channel that is closed as the run ends. Between runs it is closed already.
func (b *Backend) Stopping() <-chan struct{} {
	if r := b.run.Load(); r != nil {
		return r.ctx.Done()
	}
	over := make(chan struct{})
	close(over)
	return over
}

// Addr returns where the run is listening, or nil.
func (b *Backend) Addr() *net.TCPAddr {
	if r := b.run.Load(); r != nil {
		return r.addr.Load()
	}
	return nil
}

// Stop ends the run, if there is one, and returns once its goroutines and sockets are gone. If the
// test's code calls it from one of those goroutines, that kind is not waited for.
func (b *Backend) Stop() {
	b.lifecycle.Lock()
	r := b.run.Load()
	b.stop()
	b.lifecycle.Unlock()
	if r != nil {
		r.callers.wait() // Without the lock, since they may be starting or stopping the server too.
	}
}

func (b *Backend) stop() {
	r := b.run.Load()
	if r == nil {
		return
	}
	_ = b.Engine.Shutdown(engine.NoSave, true) // It ends a script too. Forced, it cannot fail.
	r.janitor.stop()
	r.serving.Wait()
	b.run.Store(nil)
	b.Engine.Revive()
}

// Counts are of the present run, or else the last.
type Counts struct{ Commands, Connections, Connected int }

// Counts returns the figures so far. A command that is blocked counts already.
func (b *Backend) Counts() (n Counts) {
	b.Engine.Locked(func(c *engine.Ctx) {
		waiting, _, _ := c.Waiting()
		stats := &b.Engine.Stats
		n = Counts{int(stats.Commands) + max(0, waiting-int(b.hook.held.Load())), int(stats.Connections), c.Clients()}
	})
	return n
}
