// Package server runs a miniredisd server inside a Go program.
//
//	s, err := server.Start(ctx, server.Options{Args: []string{"--port", "6380"}})
//	if err != nil {
//		return err
//	}
//	defer s.Stop(ctx)
//
// # How it works
//
// Two transports move bytes between sockets and the engine. On Linux, an event loop serves every
// connection by TCP, TLS or Unix socket (loop_linux.go), or io-threads of them do (loops_linux.go).
// Elsewhere, and for other kinds of listener, each connection has a goroutine (portable.go). What
// to run, when to wait and when to hang up is decided in one place for both (conn.go).
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/storage"
	"miniredisd/internal/version"
	"miniredisd/internal/vfs"
)

// Options configure a server. The zero Options serve loopback on port 6379.
type Options struct {
	// Args are the flags of the miniredisd program, such as {"--port", "6380"}. Those about the
	// process, such as logfile, pidfile and daemonize, have no effect.
	Args []string
	// Listeners, if any, are served in place of the port setting. The server closes
	// them, even if it fails to start.
	Listeners []net.Listener
	// MoreListeners are served, and closed, as well as those.
	MoreListeners []net.Listener
	// Portable gives each connection a goroutine even where the event loop is available.
	Portable bool
	// Logger receives what the loglevel setting lets through. If nil, the server is silent.
	Logger *slog.Logger
	// Seed, unless nil, makes random choices and the order of scans repeat from run to run. It
	// is for tests: clients who know it can choose keys that collide.
	Seed *uint64

	files         vfs.FS        // replaces the system's, for tests of failures
	patience      time.Duration // replaces the default, for tests that must not depend on their speed
	handshakeTime time.Duration // likewise
}

// A Server is a running server.
type Server struct {
	engine    *engine.Engine
	logger    *slog.Logger
	addr      string
	buffers   bufferPool
	scratches pool[scratch]
	rounds    rounds
	loops     loops
	sockets   atomic.Int64 // accepted and not yet closed

	patience, handshakeTime time.Duration

	stopping context.Context
	stop     context.CancelCauseFunc
	running  sync.WaitGroup
	done     chan struct{}
}

// Start returns a server that has loaded its files and is accepting connections. While a load is
// under way it answers LOADING, and the context can abandon it.
func Start(ctx context.Context, options Options) (*Server, error) {
	listeners, wantedClients := options.Listeners, 0
	settings, err := config.ParseFlags(options.Args)
	if err == nil {
		wantedClients, err = fitMaxClients(&settings)
	}
	if err == nil {
		listeners, err = listen(&settings, listeners)
	}
	if err != nil {
		closeAll(slices.Concat(listeners, options.MoreListeners))
		return nil, err
	}

	s := &Server{addr: listeners[0].Addr().String(), done: make(chan struct{})}
	s.patience, s.handshakeTime = cmp.Or(options.patience, patience), cmp.Or(options.handshakeTime, handshakeTime)
	s.stopping, s.stop = context.WithCancelCause(context.Background())
	s.logger = filterLogs(options.Logger, func() slog.Level { return s.engine.Config().LogLevel.Level() })
	fs := cmp.Or(options.files, vfs.FS(vfs.OS{}))
	files := storage.New(fs)
	s.engine = engine.New(engine.Options{
		Config: settings, Commands: commands.Table(), Host: host{s}, Storage: files, Logger: s.logger,
		Clock: clock.System{}, Arena: arena.New(), Seed: options.Seed,
	})

	if settings.MaxClients < wantedClients {
		s.logger.Warn("Lowering maxclients to fit the limit on open files, which ulimit -n sets", "from", wantedClients, "to", settings.MaxClients)
	}
	if len(settings.Ignored) > 0 {
		s.logger.Warn("Ignoring settings that mean nothing here", "settings", strings.Join(settings.Ignored, " "))
	}

	addresses := addressesOf(listeners)
	listeners = slices.Concat(listeners, options.MoreListeners)
	if err = s.engine.LoadAccess(fs); err == nil {
		err = s.loadAndServe(ctx, files, listeners, options.Portable)
	}
	go func() {
		s.running.Wait()
		s.engine.Guard(s.engine.Close)
		s.engine.Guard(func() {
			if err := files.Close(); err != nil {
				s.logger.Warn("Cannot close the files", "error", err)
			}
		})
		if err == nil {
			s.logger.Info("Stopped")
		}
		close(s.done)
	}()
	if err != nil {
		s.stop(err)
		closeAll(listeners)
		<-s.done
		return nil, cmp.Or(s.engine.Crashed(), err)
	}
	s.logger.Info("Ready to accept connections", "on", addresses, "version", version.Server, "pid", os.Getpid())
	return s, nil
}

// loadAndServe returns once the files are loaded. Through a short load, early clients just wait
// to be accepted. Only during a long one are they served, and told LOADING.
func (s *Server) loadAndServe(ctx context.Context, files *storage.Storage, listeners []net.Listener, portable bool) error {
	const shortLoad = 200 * time.Millisecond
	s.engine.Locked(func(c *engine.Ctx) { c.SetLoading(true) })
	loaded := make(chan error, 1)
	s.running.Go(func() { loaded <- s.load(ctx, files) })

	select {
	case err := <-loaded:
		if err != nil {
			return err
		}
		return s.serve(listeners, portable)
	case <-time.After(shortLoad):
		if err := s.serve(listeners, portable); err != nil {
			return err
		}
		return <-loaded
	}
}

// load reads the files, unless the context ends or the server is stopped first.
func (s *Server) load(ctx context.Context, files *storage.Storage) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	s.engine.Guard(func() { err = files.Open(ctx, s.engine) })
	return cmp.Or(s.engine.Crashed(), err)
}

// serve gives the event loops the listeners that they can take, and the portable transport the rest.
func (s *Server) serve(listeners []net.Listener, portable bool) error {
	rest, described := listeners, describeListeners(listeners)
	if !portable {
		var err error
		if rest, err = s.loops.open(s, listeners); err != nil {
			return err
		}
	}
	s.engine.Locked(func(*engine.Ctx) {
		s.engine.Transports = engine.Transports{Listeners: described, Loops: s.loops.count()}
	})
	if s.loops.run(); s.loops.count() == 0 {
		s.running.Go(s.maintain) // There is no loop to do it.
	}
	for _, listener := range rest {
		s.running.Go(func() { s.accept(listener) })
	}
	return nil
}

// Addr returns the address of the first listener.
func (s *Server) Addr() string { return s.addr }

// Stop writes the dump file if there are save points, closes every connection and frees the data.
// It returns once that is done, or the context is. If saving fails the server goes on running.
func (s *Server) Stop(ctx context.Context) error {
	return s.shutdown(ctx, engine.SaveIfConfigured, false)
}

// StopWithoutSaving is Stop that leaves the dump file as it is, and stops whatever fails.
func (s *Server) StopWithoutSaving(ctx context.Context) error {
	return s.shutdown(ctx, engine.NoSave, true)
}

func (s *Server) shutdown(ctx context.Context, save engine.SaveChoice, force bool) error {
	if err := s.engine.Shutdown(save, force); err != nil {
		return fmt.Errorf("not stopping, as the data could not be saved: %w", err)
	}
	select {
	case <-s.done:
		return s.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Done is closed once the server has stopped: by Stop, by the SHUTDOWN command, or by failing.
func (s *Server) Done() <-chan struct{} { return s.done }

// Err returns the failure that stopped the server, if there was one. After a panic in a command or
// in background work, that is the panic, and nothing has been saved since.
func (s *Server) Err() error {
	if err := s.engine.Crashed(); err != nil {
		return err
	}
	if err := context.Cause(s.stopping); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Check verifies every structure that holds the data. Clients wait meanwhile.
func (s *Server) Check() error { return s.engine.Check() }

// host is the server as the engine sees it.
type host struct{ server *Server }

func (h host) Shutdown() { h.server.stop(nil) }
