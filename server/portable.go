package server

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/poll"
)

// A goroutine that waits for input ties up the buffer that it reads into. So it has a small one,
// and a larger one only while its client is sending more than that at a time.
const smallRead, largeRead = 512, 16 << 10

// A scratch is what a connection borrows for one turn.
type scratch struct {
	batch   engine.Batch
	replies []byte
}

// startPortable serves a connection with the portable transport.
func (s *Server) startPortable(socket net.Conn) {
	c := &portableConn{socket: socket, direct: poll.NonBlocking(socket), progress: make(chan struct{}, 1)}
	if c.open(s, c); c.finished() {
		// A refused connection must not wait on its client, as it would for a TLS handshake.
		_ = socket.SetDeadline(time.Now().Add(linger)) // It fails only if closed already.
		if s.crowded() {
			c.turnAway(c.direct)
			s.discard(socket)
			return
		}
	}
	s.running.Go(c.serve)
}

// maintain does the engine's background work until the server stops.
func (s *Server) maintain() {
	for s.sleep(s.engine.Maintain()) {
	}
}

// sleep waits, and reports whether the server is still running.
func (s *Server) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-s.stopping.Done():
		return false
	}
}

// A portableConn is a connection with a goroutine that reads and runs its requests. A net.Conn
// has no write that gives up harmlessly when the peer is not reading, so a second goroutine
// writes while replies are waiting, and the first can go on reading. A plain socket on Unix does
// have one, and needs the second goroutine only once it is full.
type portableConn struct {
	socket    net.Conn
	direct    io.Writer     // that write, or nil
	progress  chan struct{} // signalled after each write, and by Wake
	writer    sync.WaitGroup
	interrupt interrupter
	ended     atomic.Bool

	mu sync.Mutex
	conn
	round    *round // of the turn that is running
	writing  bool
	watchdog *time.Timer // calls check while writing
}

func (c *portableConn) serve() {
	// Replies that are already made get a moment to leave when the server stops.
	defer context.AfterFunc(c.server.stopping, func() { c.endWithin(linger / 10) })()
	defer c.close()

	small := make([]byte, smallRead)
	input := small
	for n := 0; c.server.stopping.Err() == nil; {
		wait, unrun, finished := c.step(input[:n])
		switch {
		case n == smallRead && len(input) == smallRead:
			input = make([]byte, largeRead)
		case 0 < n && n < smallRead:
			input = small
		}
		n = 0
		switch {
		case finished:
			return
		case wait > 0:
			c.awaitProgress(wait)
		case unrun:
		case c.ended.Load() && c.client.Held():
			c.awaitProgress(checkEvery)
		case c.ended.Load():
			return
		default:
			n = c.read(input)
		}
	}
}

// read waits for input, the end of input, or Wake.
func (c *portableConn) read(input []byte) int {
	n, err := c.socket.Read(input)
	if err != nil && (!errors.Is(err, os.ErrDeadlineExceeded) || !c.interrupt.reset(c.socket)) {
		c.ended.Store(true)
	}
	return n
}

// Wake implements engine.Peer.
func (c *portableConn) Wake() {
	c.interrupt.once(c.socket)
	c.signalProgress()
}

// ServeOthers implements engine.Peer. They have goroutines, and need only the lock.
func (c *portableConn) ServeOthers() {
	c.round.abandon()
	c.round = nil
	runtime.Gosched()
}

// Local implements engine.Peer.
func (c *portableConn) Local() bool {
	tcp, isTCP := c.socket.RemoteAddr().(*net.TCPAddr)
	return isTCP && tcp.IP.IsLoopback() || c.socket.LocalAddr().Network() == "unix"
}

// Endpoints implements engine.Peer.
func (c *portableConn) Endpoints() engine.Endpoints {
	descriptor := -1
	if socket, ok := unwrap(c.socket).(syscall.Conn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { descriptor = int(fd) }) // A closed socket has none.
		}
	}
	local := c.socket.LocalAddr()
	if local.Network() == "unix" {
		return unixEndpoints(local, descriptor)
	}
	return engine.Endpoints{Remote: c.socket.RemoteAddr().String(), Local: local.String(), Descriptor: descriptor}
}

// Gone implements engine.Peer.
func (c *portableConn) Gone() bool { return c.ended.Load() || poll.PeerClosed(unwrap(c.socket)) }

// unwrap returns the connection beneath TLS.
func unwrap(socket net.Conn) net.Conn {
	if layered, ok := socket.(interface{ NetConn() net.Conn }); ok {
		return layered.NetConn()
	}
	return socket
}

// step takes a turn if there is anything to run, and returns what the connection needs next.
func (c *portableConn) step(data []byte) (wait time.Duration, unrun, finished bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(data) > 0 || c.woken() || c.unrun && c.holdOff() == 0 {
		borrowed := c.server.scratches.get()
		c.round = c.server.rounds.join(c.server.engine)
		replies := c.run(&borrowed.batch, data, borrowed.replies[:0])
		c.send(c.direct, c.confirm(replies, c.round.leave(c.server.engine)))
		if cap(replies) <= maxReused {
			borrowed.replies = replies
		}
		c.server.scratches.put(borrowed)
	}
	if c.output.size > 0 && !c.writing {
		c.writing = true
		c.writer.Go(c.write)
	}
	if c.aborted {
		c.endWithin(0)
	}
	c.report()
	return c.holdOff(), c.unrun, c.finished()
}

func (c *portableConn) signalProgress() {
	select {
	case c.progress <- struct{}{}:
	default:
	}
}

func (c *portableConn) awaitProgress(timeout time.Duration) {
	select {
	case <-c.progress:
	case <-time.After(timeout):
	}
}

// write sends the backlog until there is none.
func (c *portableConn) write() {
	const pieceSize = 64 << 10      // small enough that a slow reader is seen to make progress
	piece := c.server.buffers.get() // a copy, since the queue changes while the lock is let go
	defer c.server.buffers.put(piece)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watchdog == nil {
		c.watchdog = time.AfterFunc(checkEvery, c.check)
	}
	c.watchdog.Reset(checkEvery)
	defer c.watchdog.Stop()

	for c.output.size > 0 {
		front := c.output.front()
		piece.Reset()
		piece.Write(front[:min(len(front), pieceSize)])
		c.mu.Unlock()
		n, err := c.socket.Write(piece.Bytes())
		c.mu.Lock()
		c.sent(n, err)
		c.report()
		c.signalProgress()
	}
	c.writing = false
}

// check applies the output limit to a client that may be neither sending nor reading.
func (c *portableConn) check() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.enforceOutputLimit(time.Now()); c.aborted {
		c.endWithin(0)
	} else if c.writing {
		c.watchdog.Reset(checkEvery)
	}
}

// close sends the remaining replies, lingers and hangs up, discarding any further input.
func (c *portableConn) close() {
	c.mu.Lock()
	c.finish()
	c.mu.Unlock()
	c.interrupt.reset(c.socket)

	drained := make(chan struct{})
	if c.ended.Load() || c.server.stopping.Err() != nil { // Nothing more can be read.
		close(drained)
	} else {
		go func() {
			_, _ = io.Copy(io.Discard, c.socket) // It ends with the input, or with the socket.
			close(drained)
		}()
	}
	c.writer.Wait()
	socket := c.socket
	if c.isDeaf() {
		socket = unwrap(socket) // TLS would wait five seconds for room to say goodbye.
	}
	if half, ok := socket.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		select {
		case <-drained:
		case <-time.After(linger):
		}
	}
	c.server.discard(socket)
	<-drained
}

func (c *portableConn) isDeaf() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.deaf
}

// endWithin makes reads fail now, and writes after a while.
func (c *portableConn) endWithin(d time.Duration) {
	c.interrupt.forever(c.socket)
	_ = c.socket.SetWriteDeadline(time.Now().Add(d)) // It fails only if closed already.
}
