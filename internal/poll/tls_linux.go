package poll

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"sync"
	"time"
)

const (
	// sealSize is how much is encrypted ahead of a socket that may not take it.
	sealSize = 64 << 10

	// maxUnsent leaves room for what TLS sends of its own accord, such as the answer to a change
	// of keys. Only a peer that asks for those without reading can pass it.
	maxUnsent = 4 * sealSize
)

// A TLS is an encrypted Socket, whose reads and writes never wait either.
//
// Package tls expects a connection that blocks, and cannot take up a handshake or a write that has
// been cut short. So the handshake has a goroutine, and later writes go to a buffer. But it does
// take up a read that has timed out, so an empty socket is presented to it as a timeout.
type TLS struct {
	session *tls.Conn
	wire    wire
	sealed  int  // how many of the bytes given to Write the unsent records stand for
	more    bool // the session may hold input
}

// A wire is the connection as package tls sees it.
type wire struct {
	net.Conn // nil after the handshake
	socket   Socket
	drained  bool          // a short read has shown that another would find nothing
	unsent   *bytes.Buffer // nil if there is nothing
	buffers  *sync.Pool
}

// Handshake secures a connection and takes over its socket. It closes conn, whatever the result.
// Connections may share the pool, in which they keep spare buffers.
func Handshake(ctx context.Context, conn *net.TCPConn, side func(net.Conn) *tls.Conn, buffers *sync.Pool) (*TLS, error) {
	defer func() { _ = conn.Close() }() // Adopt or the context may have closed it.
	t := &TLS{wire: wire{Conn: conn, buffers: buffers}, more: true}
	t.session = side(&t.wire)
	err := t.session.HandshakeContext(ctx)
	if err == nil {
		t.wire.socket, err = Adopt(conn)
		t.wire.Conn = nil
	}
	return t, err
}

// Socket returns the socket, to wait for.
func (t *TLS) Socket() Socket { return t.wire.socket }

// Read is Socket.Read, except that it may return input together with an error.
func (t *TLS) Read(b []byte) (n int, err error) {
	t.wire.drained = false
	for n < len(b) && err == nil {
		var got int
		got, err = t.session.Read(b[n:])
		n += got
	}
	t.more = err == nil
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	_ = t.wire.flush() // Reading can cause an alert. If writing is broken, Write will say so.
	return n, err
}

// Buffered reports whether Read may have input although the socket has none.
func (t *TLS) Buffered() bool { return t.more }

// Write is Socket.Write, except that the next call must begin with the bytes that this one left:
// some of them may be on their way.
func (t *TLS) Write(b []byte) (n int, err error) {
	for n < len(b) {
		if t.sealed == 0 {
			if t.sealed, err = t.session.Write(b[n:min(len(b), n+sealSize)]); err != nil {
				return n, err
			}
		}
		if err = t.wire.flush(); err != nil || t.wire.unsent != nil {
			return n, err
		}
		n, t.sealed = n+t.sealed, 0
	}
	return n, nil
}

// CloseWrite tells the peer that nothing more will be sent: in TLS's way too, if there is room.
func (t *TLS) CloseWrite() error {
	return errors.Join(t.session.CloseWrite(), t.wire.flush(), t.wire.socket.CloseWrite())
}

// Close closes the socket, with that same goodbye.
func (t *TLS) Close() {
	_ = t.CloseWrite() // The peer may have gone.
	t.wire.socket.Close()
}

func (w *wire) Read(b []byte) (int, error) {
	if w.Conn != nil {
		return w.Conn.Read(b)
	}
	if !w.drained {
		n, err := w.socket.Read(b)
		if w.drained = n < len(b); n > 0 || err != nil {
			return n, err
		}
	}
	return 0, os.ErrDeadlineExceeded
}

func (w *wire) Write(b []byte) (int, error) {
	switch {
	case w.Conn != nil:
		return w.Conn.Write(b)
	case w.unsent == nil:
		if w.unsent, _ = w.buffers.Get().(*bytes.Buffer); w.unsent == nil {
			w.unsent = new(bytes.Buffer)
		}
	case w.unsent.Len() > maxUnsent:
		return 0, errors.New("the peer is not reading")
	}
	return w.unsent.Write(b)
}

// SetWriteDeadline has nothing to do: package tls calls it only around its goodbye.
func (*wire) SetWriteDeadline(time.Time) error { return nil }

func (w *wire) flush() error {
	if w.unsent == nil {
		return nil
	}
	n, err := w.socket.Write(w.unsent.Bytes())
	if w.unsent.Next(n); w.unsent.Len() == 0 {
		w.unsent.Reset()
		w.buffers.Put(w.unsent)
		w.unsent = nil
	}
	return err
}
