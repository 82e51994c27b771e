package server

import (
	"net/netip"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/poll"
)

// A loopConn is a connection that the event loop serves.
type loopConn struct {
	conn
	loop     *loop
	socket   poll.Socket
	stream   poll.Stream // the socket, or TLS over it
	file     *socketFile // nil for TCP
	interest poll.Interest

	inputEnded bool
	listed     bool // among the loop's runnable connections
	waiting    bool // among the loop's waiting connections
	overruns   bool // its script is further down the stack
	closed     bool
	closeAt    time.Time // set when the connection starts to linger
}

// Local implements engine.Peer.
func (c *loopConn) Local() bool {
	remote, _ := c.socket.Addresses()
	return c.file != nil || remote.Addr().IsLoopback()
}

// Endpoints implements engine.Peer.
func (c *loopConn) Endpoints() engine.Endpoints {
	if c.file != nil {
		return unixEndpoints(c.file.Addr(), int(c.socket))
	}
	remote, local := c.socket.Addresses()
	if !remote.IsValid() {
		remote = netip.AddrPortFrom(netip.IPv4Unspecified(), 0)
	}
	return engine.Endpoints{Remote: remote.String(), Local: local.String(), Descriptor: int(c.socket)}
}

// Gone implements engine.Peer.
func (c *loopConn) Gone() bool { return c.socket.PeerClosed() }

// Wake implements engine.Peer.
func (c *loopConn) Wake() { c.loop.wake(c) }

// ServeOthers implements engine.Peer.
func (c *loopConn) ServeOthers() { c.loop.serveOthers(c) }

// serve sends some of a connection's backlog, reads from it, and enters it for the next round.
func (l *loop) serve(c *loopConn, readable, writable bool) {
	if c.closed || c.overruns {
		return
	}
	if writable && c.output.size > 0 {
		c.sent(c.stream.Write(c.output.front()))
	}
	readable = readable || c.stream.Buffered()
	if c.holdOff() > 0 || !c.unrun && !readable && !c.woken() {
		l.settle(c)
		return
	}

	s := l.stage
	var input []byte
	if readable && !c.unrun {
		free := s.input[len(s.input):cap(s.input)]
		n, err := c.stream.Read(free)
		input, s.input = free[:n], s.input[:len(s.input)+n]
		c.inputEnded = c.inputEnded || err != nil
	}
	s.turns = append(s.turns, turn{conn: c, input: input})
	if len(s.turns) == roundConns || len(s.input) >= roundBytes {
		l.playRound()
	}
}

// check applies the timeouts of a waiting connection.
func (l *loop) check(c *loopConn, now time.Time) {
	if c.overruns {
		return
	}
	if !c.closeAt.IsZero() && now.After(c.closeAt) {
		l.hangUp(c)
		return
	}
	c.enforceOutputLimit(now)
	// The poller says nothing until a third of the socket's buffer is free. Trying anyway tells
	// a slow reader from one that has stopped.
	l.serve(c, false, c.holdOff() > 0 || c.unrun)
	l.playRound()
}

// settle arranges for whatever the connection needs next.
func (l *loop) settle(c *loopConn) {
	c.report()
	if c.inputEnded && !c.unrun {
		c.finish()
	}
	if c.aborted || c.finished() && c.output.size == 0 && !c.keepLingering() {
		l.hangUp(c)
		return
	}

	var interest poll.Interest
	switch {
	case c.holdOff() > 0:
	case c.unrun:
		l.list(c)
	case !c.inputEnded:
		interest = poll.Readable
	}
	if c.woken() || interest == poll.Readable && c.stream.Buffered() {
		l.list(c)
	}
	if c.output.size > 0 {
		interest |= poll.Writable
	}
	if err := l.poller.Change(c.socket, c.interest, interest); err != nil {
		l.server.logger.Warn("Cannot watch a connection", "error", err)
		l.hangUp(c)
		return
	}
	c.interest = interest

	if waiting := c.output.size > 0 || c.finished(); waiting != c.waiting {
		if c.waiting = waiting; waiting {
			l.waiting[c] = struct{}{}
		} else {
			delete(l.waiting, c)
		}
	}
}

// keepLingering half-closes a connection that has sent its last reply, and reports whether the
// client may still be sending.
func (c *loopConn) keepLingering() bool {
	if c.inputEnded || c.deaf {
		return false
	}
	if c.closeAt.IsZero() {
		c.closeAt = time.Now().Add(linger)
		return c.stream.CloseWrite() == nil
	}
	return true
}

func (l *loop) hangUp(c *loopConn) {
	c.finish()
	c.closed = true
	// Closing would unregister the socket only if no child process shares it, as one being
	// started does for a moment.
	_ = l.poller.Change(c.socket, c.interest, 0)
	c.stream.Close()
	l.server.sockets.Add(-1)
	delete(l.conns, c.socket)
	delete(l.waiting, c)
}
