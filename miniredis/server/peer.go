package server

import (
	"bufio"
	"bytes"
	"errors"
	"sync"

	"miniredisd/internal/resp"
)

// A Peer is a connection, as a hook or an added command sees it. Replies are written to it.
type Peer struct {
	Writer

	// Resp3 and ClientName are what the client has chosen. Changing them does not change that.
	Resp3      bool
	ClientName string
	// Ctx is the test's own, and lasts as long as the connection.
	Ctx any

	db     int
	unsent *bytes.Buffer // beneath the Writer, if the peer has a connection

	together     sync.Mutex // held by Block
	closed       bool       // under Writer.mu, as is the next
	onDisconnect []func()
}

// NewPeer returns a peer with no connection, whose replies go to w.
func NewPeer(w *bufio.Writer) *Peer {
	p := new(Peer)
	p.out, p.resp3 = w, &p.Resp3
	return p
}

// Block calls f while no other call of Block is writing to the peer.
func (c *Peer) Block(f func(*Writer)) {
	c.together.Lock()
	defer c.together.Unlock()
	f(&c.Writer)
}

// Close hangs up once the present request is over.
func (c *Peer) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
}

// Closed reports whether Close has been called, or the connection has ended.
func (c *Peer) Closed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

// OnDisconnect adds a function to be called when the connection ends.
func (c *Peer) OnDisconnect(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onDisconnect = append(c.onDisconnect, f)
}

func (c *Peer) disconnect() {
	c.mu.Lock()
	c.closed = true
	calls := c.onDisconnect
	c.mu.Unlock()
	for _, f := range calls {
		f()
	}
}

// take returns what has been written for the connection since the last call.
func (c *Peer) take() []byte {
	c.Flush()
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.unsent.Reset()
	return bytes.Clone(c.unsent.Bytes())
}

// A Writer writes replies, in the version of the protocol that its peer speaks.
type Writer struct {
	mu    sync.Mutex
	out   *bufio.Writer
	resp3 *bool
}

func write[T any](w *Writer, encode func(*resp.Writer, T) error, value T) {
	encoded := resp.Writer{RESP3: *w.resp3}
	_ = encode(&encoded, value) // Encoding cannot fail.
	w.WriteRaw(string(encoded.Swap(nil)))
}

// WriteRaw writes what is encoded already.
func (w *Writer) WriteRaw(s string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.out.WriteString(s) // Its owner gets the error from bufio.Writer.Flush.
}

// Flush flushes the writer that was given to [NewPeer].
func (w *Writer) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.out.Flush() // Its owner gets the error by flushing again.
}

// WriteOK writes the status OK.
func (w *Writer) WriteOK() { w.WriteInline("OK") }

// WriteInline writes a status.
func (w *Writer) WriteInline(s string) { write(w, (*resp.Writer).Status, s) }

// WriteError writes an error, whose text should start with a code such as ERR.
func (w *Writer) WriteError(e string) { write(w, (*resp.Writer).Fail, errors.New(e)) }

// WriteBulk writes a string.
func (w *Writer) WriteBulk(s string) { write(w, (*resp.Writer).BulkString, s) }

// WriteInt writes an integer.
func (w *Writer) WriteInt(n int) { write(w, (*resp.Writer).Int, n) }

// WriteFloat writes a floating-point number.
func (w *Writer) WriteFloat(n float64) { write(w, (*resp.Writer).Double, n) }

// WriteNull writes the absence of a value.
func (w *Writer) WriteNull() {
	write(w, func(encoded *resp.Writer, _ struct{}) error { return encoded.Null() }, struct{}{})
}

// WriteLen starts an array of n replies.
func (w *Writer) WriteLen(n int) { write(w, (*resp.Writer).Array, n) }

// WriteMapLen starts a map of n pairs.
func (w *Writer) WriteMapLen(n int) { write(w, (*resp.Writer).Map, n) }

// WriteSetLen starts a set of n replies.
func (w *Writer) WriteSetLen(n int) { write(w, (*resp.Writer).Set, n) }

// WritePushLen starts a message of n parts.
func (w *Writer) WritePushLen(n int) { write(w, (*resp.Writer).Push, n) }

// WriteStrings writes an array of strings.
func (w *Writer) WriteStrings(strs []string) {
	w.WriteLen(len(strs))
	for _, s := range strs {
		w.WriteBulk(s)
	}
}
