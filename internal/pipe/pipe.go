// Package pipe makes connections in memory.
//
// Unlike those of net.Pipe they are buffered, so a client can write a whole pipeline before it
// reads. They wait only on sync.Cond and timers, which package testing/synctest understands.
package pipe

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// window is how much a writer may be ahead of its reader, as a socket's buffers would allow.
const window = 4 << 20

// New returns the two ends of a connection.
func New() (net.Conn, net.Conn) {
	up, down := newStream(), newStream()
	return &conn{in: up, out: down}, &conn{in: down, out: up}
}

// A stream is one direction.
type stream struct {
	mu             sync.Mutex
	changed        sync.Cond
	data           bytes.Buffer
	reader, writer side
}

// A side is the state of the reading or writing end of a stream.
type side struct {
	closed   bool
	deadline time.Time
}

func newStream() *stream {
	s := new(stream)
	s.changed.L = &s.mu
	return s
}

// await returns, holding the lock as on entry, once ready is true or the side cannot go on.
func (s *stream) await(own *side, ready func() bool) error {
	for {
		switch {
		case own.closed:
			return net.ErrClosed
		case !own.deadline.IsZero() && !time.Now().Before(own.deadline):
			return os.ErrDeadlineExceeded
		case ready():
			return nil
		case own.deadline.IsZero():
			s.changed.Wait()
		default:
			alarm := time.AfterFunc(time.Until(own.deadline), func() { _ = s.change(func() {}) })
			s.changed.Wait()
			alarm.Stop()
		}
	}
}

// change calls f, and has those who wait look again. It never fails.
func (s *stream) change(f func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	s.changed.Broadcast()
	return nil
}

type conn struct{ in, out *stream }

func (c *conn) Read(p []byte) (int, error) {
	s := c.in
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.await(&s.reader, func() bool { return s.data.Len() > 0 || s.writer.closed }); err != nil {
		return 0, err
	}
	s.changed.Broadcast()
	return s.data.Read(p) // Without data, that is io.EOF.
}

func (c *conn) Write(p []byte) (n int, err error) {
	s := c.out
	s.mu.Lock()
	defer s.mu.Unlock()
	for n < len(p) {
		if err := s.await(&s.writer, func() bool { return s.data.Len() < window || s.reader.closed }); err != nil {
			return n, err
		} else if s.reader.closed {
			return n, io.ErrClosedPipe
		}
		more, _ := s.data.Write(p[n:min(len(p), n+window-s.data.Len())])
		n += more
		s.changed.Broadcast()
	}
	return n, nil
}

func (c *conn) Close() error {
	_ = c.in.change(func() { c.in.reader.closed = true })
	return c.out.change(func() { c.out.writer.closed = true })
}

func (c *conn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

func (c *conn) SetReadDeadline(t time.Time) error {
	return c.in.change(func() { c.in.reader.deadline = t })
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	return c.out.change(func() { c.out.writer.deadline = t })
}

func (*conn) LocalAddr() net.Addr  { return Addr{} }
func (*conn) RemoteAddr() net.Addr { return Addr{} }

// Addr is the address of either end.
type Addr struct{}

// Network implements net.Addr.
func (Addr) Network() string { return "memory" }

func (Addr) String() string { return "memory:0" }
