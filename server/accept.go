package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"time"
)

const (
	// acceptPause is the wait after failing to accept, as when out of file descriptors.
	acceptPause = 100 * time.Millisecond

	// handshakeTime is how long a client has to finish its TLS handshake.
	handshakeTime = 10 * time.Second

	// spareSockets is how many connections there may be beyond maxclients, shaking hands or being
	// told that there is no room. Any more are closed at once, which keeps descriptors for files.
	spareSockets = 8
)

// A tlsListener is a TCP listener whose clients begin with a TLS handshake.
type tlsListener struct{ net.Listener }

// accept gives each connection to a listener a goroutine, until the server stops.
func (s *Server) accept(listener net.Listener) {
	closed := make(chan struct{})
	context.AfterFunc(s.stopping, func() {
		_ = listener.Close() // Its owner may have closed it already.
		close(closed)
	})
	defer func() { <-closed }()

	_, secure := listener.(tlsListener)
	for {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			s.sockets.Add(1)
			if tcp, ok := unwrap(socket).(*net.TCPConn); ok {
				_ = tcp.SetKeepAliveConfig(s.keepAlive()) // A connection works without.
			}
			switch {
			case !secure:
				s.startPortable(socket)
			case s.crowded():
				s.engine.Refuse()
				s.discard(socket)
			default:
				s.running.Go(func() { s.shakeHands(socket) })
			}
		case errors.Is(err, net.ErrClosed) || s.stopping.Err() != nil:
			return
		default:
			s.logger.Warn("Cannot accept a connection", "error", err)
			s.sleep(acceptPause)
		}
	}
}

// crowded reports whether the spare sockets are used up.
func (s *Server) crowded() bool {
	return s.sockets.Load() > int64(s.engine.Config().MaxClients)+spareSockets
}

func (s *Server) discard(socket net.Conn) {
	_ = socket.Close() // Nothing is left to lose.
	s.sockets.Add(-1)
}

// keepAlive returns the probes that find a vanished client after about twice tcp-keepalive.
func (s *Server) keepAlive() net.KeepAliveConfig {
	const probes, mostSeconds = 3, 32767 // Linux refuses more.
	idle := time.Duration(min(s.engine.Config().TCPKeepAlive, mostSeconds)) * time.Second
	if idle == 0 {
		return net.KeepAliveConfig{Idle: -1, Interval: -1, Count: -1} // Each -1 spares a system call.
	}
	return net.KeepAliveConfig{Enable: true, Idle: idle, Interval: max(idle/probes, time.Second), Count: probes}
}

// shakeHands secures a connection with the current certificates, and hands it to a transport.
func (s *Server) shakeHands(socket net.Conn) {
	ctx, cancel := context.WithTimeout(s.stopping, s.handshakeTime)
	defer cancel()
	side := func(conn net.Conn) *tls.Conn { return tls.Server(conn, s.engine.Config().TLS.Loaded) }

	var err error
	if s.loops.count() > 0 {
		err = s.loops.shakeHands(ctx, socket.(*net.TCPConn), side)
	} else {
		session := side(socket)
		if err = session.HandshakeContext(ctx); err == nil {
			s.startPortable(session)
		}
	}
	if err != nil {
		s.logger.Debug("A TLS handshake failed", "client", socket.RemoteAddr(), "error", err)
		s.discard(socket)
	}
}
