package server_test

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/invariants"
	"miniredisd/server"
)

func openDescriptors(t *testing.T) int {
	t.Helper()
	entries, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return len(entries)
}

func TestNoDescriptorIsLeftOpen(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		require.NoError(t, listenOnLoopback(t).Close()) // Go opens its own poller on first use.
		before := openDescriptors(t)
		s := startServer(t, options)
		idle, stuck := dial(t, s), dial(t, s)
		idle.ping()
		stuck.clog()

		serving, gone := openDescriptors(t), dial(t, s)
		gone.ping()
		require.NoError(t, gone.socket.Close())
		eventually(t, "the server hangs up too", func() bool { return openDescriptors(t) == serving })

		stopServer(t, s)
		const clients = 2
		assert.Equal(t, before+clients, openDescriptors(t))
	})
}

type lineCounter struct{ atomic.Int64 }

func (c *lineCounter) Write(line []byte) (int, error) {
	c.Add(1)
	return len(line), nil
}

func TestServingGoesOnWithoutDescriptors(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		var warnings lineCounter
		options.Logger = slog.New(slog.NewTextHandler(&warnings, &slog.HandlerOptions{Level: slog.LevelWarn}))
		s := startServer(t, options)
		early := dial(t, s)
		early.ping()

		var limit syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
		restore := func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }
		defer restore()
		// The client gets the last descriptor.
		dialer := net.Dialer{Control: func(string, string, syscall.RawConn) error {
			return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
		}}
		socket, err := dialer.Dial("tcp", s.Addr())
		require.NoError(t, err)
		late := newPeer(t, socket)

		eventually(t, "accepting fails", func() bool { return warnings.Load() > 0 })
		early.ping()
		restore()
		late.ping()
	})
}

func TestAnOptionalAddressMustNotBeInUse(t *testing.T) {
	_, port, err := net.SplitHostPort(listenOnLoopback(t).Addr().String())
	require.NoError(t, err)
	_, err = server.Start(t.Context(), server.Options{Args: []string{"--port", port, "--bind", "-127.0.0.1"}})
	assert.ErrorIs(t, err, syscall.EADDRINUSE)
}

func TestTheLoopAllocatesNothingForGetAndSet(t *testing.T) {
	if invariants.Enabled {
		t.Skip("the checks allocate")
	}
	p := dial(t, startServer(t, server.Options{}))
	input := []byte(strings.Repeat(request("SET", "k", "value")+request("GET", "k"), 8))
	want := []byte(strings.Repeat("+OK\r\n"+bulk("value"), 8))
	got := make([]byte, len(want))
	// The count is of the whole process, and rounded down, so rare background work does not show.
	assert.Zero(t, testing.AllocsPerRun(200, func() {
		_, writeErr := p.socket.Write(input)
		_, readErr := io.ReadFull(p.in, got)
		if writeErr != nil || readErr != nil || !bytes.Equal(want, got) {
			t.Fatalf("got %q (errors: %v, %v)", got, writeErr, readErr)
		}
	}))
}
