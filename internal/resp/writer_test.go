package resp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriter(t *testing.T) {
	for _, c := range []struct {
		write        func(*Writer) error
		resp2, resp3 string // resp3 is empty if it is the same
	}{
		{(*Writer).OK, "+OK\r\n", ""},
		{func(w *Writer) error { return w.Status("a\r\nb") }, "+a  b\r\n", ""},
		{func(w *Writer) error { return w.Fail(errors.New("ERR a\nb")) }, "-ERR a b\r\n", ""},
		{func(w *Writer) error { return w.Int(-1) }, ":-1\r\n", ""},
		{func(w *Writer) error { return w.Int64(math.MinInt64) }, ":-9223372036854775808\r\n", ""},
		{func(w *Writer) error { return w.Flag(true) }, ":1\r\n", ""},
		{func(w *Writer) error { return w.Flag(false) }, ":0\r\n", ""},
		{func(w *Writer) error { return w.BulkString("\r\n") }, "$2\r\n\r\n\r\n", ""},
		{func(w *Writer) error { return w.BulkOrNull(nil, true) }, "$0\r\n\r\n", ""},
		{func(w *Writer) error { return w.BulkOrNull(nil, false) }, "$-1\r\n", "_\r\n"},
		{func(w *Writer) error { return w.Text("hi") }, "$2\r\nhi\r\n", "=6\r\ntxt:hi\r\n"},
		{func(w *Writer) error { return w.Array(3) }, "*3\r\n", ""},
		{func(w *Writer) error { return w.Map(3) }, "*6\r\n", "%3\r\n"},
		{func(w *Writer) error { return w.Set(3) }, "*3\r\n", "~3\r\n"},
		{func(w *Writer) error {
			fields := w.OpenMap()
			values := fields.Field("k").OpenArray()
			values.Next().Int(1)
			empty := values.Next().OpenArray()
			return errors.Join(empty.Close(), values.Close(), fields.Close())
		}, "*2\r\n$1\r\nk\r\n*2\r\n:1\r\n*0\r\n", "%1\r\n$1\r\nk\r\n*2\r\n:1\r\n*0\r\n"},
	} {
		for resp3, want := range map[bool]string{false: c.resp2, true: cmp.Or(c.resp3, c.resp2)} {
			w := Writer{RESP3: resp3}
			w.Swap([]byte("earlier"))
			require.NoError(t, c.write(&w))
			assert.Equal(t, "earlier"+want, string(w.Swap(nil)))
		}
	}
}

func TestBulkOfEachLength(t *testing.T) {
	for n := range 120 {
		var w Writer
		text := strings.Repeat("x", n)
		w.Bulk([]byte(text))
		require.Equal(t, fmt.Sprintf("$%d\r\n%s\r\n", n, text), string(w.Swap(nil)))
	}
}

func TestWriterStopsGrowingAtItsLimit(t *testing.T) {
	const limit = 10_000
	w := Writer{Limit: limit}
	w.Bulk(make([]byte, limit/2))
	assert.False(t, w.Overflowed())
	for range 1000 {
		w.Bulk(make([]byte, 100))
	}
	assert.True(t, w.Overflowed())
	assert.Less(t, w.Len(), 3*limit) // The limit is looked at only when the buffer is full.
}
