package pipe

import (
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, _ := New()
		start := time.Now()
		require.NoError(t, a.SetDeadline(start.Add(time.Hour)))
		time.AfterFunc(time.Second, func() { _ = a.SetReadDeadline(start.Add(time.Minute)) })
		_, err := a.Read(make([]byte, 1))
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, time.Minute, time.Since(start))

		n, err := a.Write(make([]byte, window+1))
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, window, n)
		assert.Equal(t, time.Hour, time.Since(start))
	})
}

func TestCloseKeepsWhatWasWritten(t *testing.T) {
	a, b := New()
	go func() {
		_, _ = a.Write(make([]byte, 2*window+1))
		_ = a.Close()
	}()
	n, err := io.Copy(io.Discard, b)
	require.NoError(t, err)
	assert.EqualValues(t, 2*window+1, n)
	_, err = b.Write([]byte("x"))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	_, err = a.Read(make([]byte, 1))
	assert.ErrorIs(t, err, net.ErrClosed)
}
