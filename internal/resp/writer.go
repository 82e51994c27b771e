package resp

import (
	"strconv"

	"github.com/tidwall/redcon"
)

// A Writer encodes replies into a buffer. Callers say what a reply is (a map, a set, a null) and
// the Writer picks the nearest thing that the client's version of the protocol has.
//
// Writing cannot fail. The methods return an error, always nil, so that a handler can end with
// `return c.Reply.OK()`.
type Writer struct {
	// RESP3 selects version 3 of the protocol.
	RESP3 bool
	// Limit bounds the buffer, unless it is zero. A string that would pass it is dropped, and
	// Overflowed is true from then on. One small request can ask for terabytes.
	Limit int64

	buffer     []byte
	overflowed bool
}

// Swap returns what has been written, and goes on in another buffer.
func (w *Writer) Swap(buffer []byte) (written []byte) {
	written, w.buffer = w.buffer, buffer
	return written
}

// Len returns the number of bytes written.
func (w *Writer) Len() int { return len(w.buffer) }

// Truncate discards what was written since Len returned n.
func (w *Writer) Truncate(n int) { w.buffer = w.buffer[:n] }

// Overflowed reports whether part of a reply was dropped at the limit.
func (w *Writer) Overflowed() bool { return w.overflowed }

// Overflow gives up on the output, as passing the limit does.
func (w *Writer) Overflow() { w.overflowed = true }

// Raw writes what is encoded already.
func (w *Writer) Raw(encoded []byte) {
	if w.hasRoom(len(encoded)) {
		w.buffer = append(w.buffer, encoded...)
	}
}

// OK writes the status OK.
func (w *Writer) OK() error {
	w.buffer = redcon.AppendOK(w.buffer)
	return nil
}

// Status writes a simple string. Line breaks in it become spaces.
func (w *Writer) Status(text string) error {
	w.buffer = redcon.AppendString(w.buffer, text)
	return nil
}

// Fail writes an error, whose text starts with its code. Line breaks in it become spaces.
func (w *Writer) Fail(err error) error {
	w.buffer = redcon.AppendError(w.buffer, err.Error())
	return nil
}

// Int writes an integer.
func (w *Writer) Int(n int) error { return w.Int64(int64(n)) }

// Int64 writes an integer.
func (w *Writer) Int64(n int64) error {
	w.buffer = redcon.AppendInt(w.buffer, n)
	return nil
}

// Flag writes the integer 1 or 0, which is how most commands say yes or no in either version.
func (w *Writer) Flag(yes bool) error {
	if yes {
		return w.Int(1)
	}
	return w.Int(0)
}

// Bulk writes a string of any bytes.
func (w *Writer) Bulk(b []byte) error {
	n := len(b)
	if !w.hasRoom(n) {
		return nil
	}
	if n < 10 || n > 99 {
		w.buffer = redcon.AppendBulk(w.buffer, b)
		return nil
	}
	// redcon has a short cut only for lengths of one digit, and its general way of writing a
	// number would be a fifth of the cost of a GET.
	tens, ones := '0'+byte(n)/10, '0'+byte(n)%10
	w.buffer = append(append(append(w.buffer, '$', tens, ones, '\r', '\n'), b...), '\r', '\n')
	return nil
}

// BulkString is Bulk for a Go string.
func (w *Writer) BulkString(s string) error {
	if w.hasRoom(len(s)) {
		w.buffer = redcon.AppendBulkString(w.buffer, s)
	}
	return nil
}

// BulkOrNull writes b if it was found, and otherwise a null.
func (w *Writer) BulkOrNull(b []byte, found bool) error {
	if !found {
		return w.Null()
	}
	return w.Bulk(b)
}

// Text writes text that is meant to be shown as it is, without quotes or escapes.
func (w *Writer) Text(s string) error { return w.Verbatim("txt", s) }

// Null writes the absence of a string.
func (w *Writer) Null() error {
	if w.RESP3 {
		w.buffer = append(w.buffer, "_\r\n"...)
	} else {
		w.buffer = redcon.AppendNull(w.buffer)
	}
	return nil
}

// NullArray writes the absence of an array.
func (w *Writer) NullArray() error {
	if w.RESP3 {
		return w.Null()
	}
	return w.Array(-1)
}

// Array starts an array of n replies.
func (w *Writer) Array(n int) error {
	w.buffer = redcon.AppendArray(w.buffer, n)
	return nil
}

// Map starts a map of n pairs, each a key and then a value.
func (w *Writer) Map(n int) error {
	if !w.RESP3 {
		return w.Array(2 * n)
	}
	w.header('%', n)
	return nil
}

// Field writes a key of a map, and returns w to write its value to.
func (w *Writer) Field(name string) *Writer {
	w.BulkString(name)
	return w
}

// Set starts a set of n replies.
func (w *Writer) Set(n int) error {
	if !w.RESP3 {
		return w.Array(n)
	}
	w.header('~', n)
	return nil
}

func (w *Writer) header(kind byte, n int) {
	w.buffer = append(strconv.AppendInt(append(w.buffer, kind), int64(n), 10), "\r\n"...)
}

// framing is more than the length line and line end around any string.
const framing = 32

func (w *Writer) hasRoom(n int) bool {
	return n+framing <= cap(w.buffer)-len(w.buffer) || w.grow(n)
}

// grow doubles the buffer, where append would add only a quarter and copy far more often.
func (w *Writer) grow(n int) bool {
	if w.overflowed = w.overflowed || w.Limit > 0 && int64(len(w.buffer)+n) > w.Limit; w.overflowed {
		return false
	}
	// Unlike slices.Grow, make leaves the spare room of a large buffer untouched.
	w.buffer = append(make([]byte, 0, len(w.buffer)+max(n+framing, len(w.buffer))), w.buffer...)
	return true
}
