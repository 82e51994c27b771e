// Package inspector serves a server's HTTP port: /metrics, /healthz and /debug/pprof/.
//
// It has no way into the engine but a client's. Each HTTP request gets a connection in memory, logs
// in with the request's credentials and sends commands. So passwords, users' permissions, protected
// mode and maxclients all apply, with no second copy of their rules. And the loop does no more for a
// scrape than answer those commands: the rest happens on the request's goroutine.
//
// Only cmd/miniredisd imports it, so that programs which embed a server do not link Prometheus.
package inspector

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"strconv"
	"sync/atomic"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/pipe"
)

const (
	// patience is how long a request may take to arrive, and its commands to be answered.
	patience = 10 * time.Second

	// These keep HTTP clients, who need no password to connect, from crowding out the others.
	maxConnections, maxSessions = 256, 32
)

// An Inspector is an open HTTP port.
type Inspector struct {
	http     http.Server
	addr     net.Addr
	hosts    []string
	server   *pipe.Listener
	sessions chan struct{} // holds a token for each
	open     atomic.Int64  // HTTP connections
	served   chan struct{}
}

// Start opens the port that the settings name. Requests wait until a server serves Listener.
func Start(ctx context.Context, settings config.Inspector, logger *slog.Logger) (*Inspector, error) {
	host := settings.Bind
	if host == "*" {
		host = ""
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(max(settings.Port, 0))))
	if err != nil {
		return nil, fmt.Errorf("cannot open inspector-port: %w", err)
	}

	i := &Inspector{
		addr: listener.Addr(), hosts: append([]string{"localhost", host}, settings.Hosts...),
		server: pipe.NewListener(), sessions: make(chan struct{}, maxSessions), served: make(chan struct{}),
	}
	i.http = http.Server{
		Handler:     i.guard(i.routes()),
		ReadTimeout: patience, WriteTimeout: 3 * patience, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ConnState: i.limitConnections, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	go func() {
		defer close(i.served)
		if err := i.http.Serve(listener); err != http.ErrServerClosed { //nolint:errorlint // Serve does not wrap it.
			logger.Error("The inspector has stopped", "error", err)
		}
	}()
	return i, nil
}

func (i *Inspector) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", i.asClient(metrics))
	mux.Handle("GET /healthz", i.asClient(health))
	// Not pprof.Cmdline, as a password may be among the flags.
	mux.Handle("GET /debug/pprof/", i.profiler(pprof.Index))
	mux.Handle("GET /debug/pprof/profile", i.profiler(pprof.Profile))
	mux.Handle("GET /debug/pprof/trace", i.profiler(pprof.Trace))
	return mux
}

func health(w http.ResponseWriter, _ *http.Request, s *session) error {
	if _, err := s.do("ping"); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(w, "ok") // The client may have gone.
	return nil
}

// profiler serves profiles to whoever may ask the server about its latency.
func (i *Inspector) profiler(serve http.HandlerFunc) http.Handler {
	return i.asClient(func(w http.ResponseWriter, r *http.Request, s *session) error {
		if _, err := s.do("latency", "latest"); err != nil && !refusedWith(err, "BUSY") { // That is judged last.
			return err
		}
		s.close() // A profile takes long.
		serve(w, r)
		return nil
	})
}

func (i *Inspector) limitConnections(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		i.open.Add(-1)
	} else if state == http.StateNew && i.open.Add(1) > maxConnections {
		_ = conn.Close() // Nobody is there to tell.
	}
}

// Listener is where the inspector's connections to the server come from.
func (i *Inspector) Listener() net.Listener { return i.server }

// Addr returns the address of the port.
func (i *Inspector) Addr() net.Addr { return i.addr }

// Close closes the port and its connections.
func (i *Inspector) Close() {
	_, _ = i.http.Close(), i.server.Close() // They are closed whatever the errors.
	<-i.served
}
