package server_test

import (
	"bufio"
	"context"
	"flag"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"
	"go.uber.org/goleak"

	"miniredisd/server"
)

const (
	kb, mb = 1 << 10, 1 << 20

	// hung is how long anything may take before the test gives up on it.
	hung = time.Minute
)

// All the tests and transcripts can be run on several loops: go test ./server -io-threads 3
var ioThreads = flag.String("io-threads", "1", "the setting of that name, for servers that a test gives none")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// onBothTransports runs a test with the options that select each transport.
func onBothTransports(t *testing.T, test func(*testing.T, server.Options)) {
	t.Helper()
	t.Run("native", func(t *testing.T) { test(t, server.Options{}) })
	t.Run("portable", func(t *testing.T) { test(t, server.Options{Portable: true}) })
}

func listenOnLoopback(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() }) // A server may have closed it.
	return listener
}

// startServer starts a server that is checked and stopped when the test ends.
func startServer(t *testing.T, options server.Options, flags ...string) *server.Server {
	t.Helper()
	options.Args = append([]string{"--dir", t.TempDir(), "--save", "", "--io-threads", *ioThreads}, flags...)
	if options.Listeners == nil {
		options.Listeners = []net.Listener{listenOnLoopback(t)}
	}
	s, err := server.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, s.Check())
		stopServer(t, s)
	})
	return s
}

func stopServer(t *testing.T, s *server.Server) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), hung)
	defer cancel()
	assert.NoError(t, s.Stop(ctx))
}

// eventually waits for a condition, which may fail the test as it runs on the test's goroutine.
func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hung); !condition(); time.Sleep(2 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// A peer is a client that deals in the bytes of the protocol.
type peer struct {
	t      *testing.T
	socket net.Conn
	in     *bufio.Reader
}

func newPeer(t *testing.T, socket net.Conn) *peer {
	t.Helper()
	t.Cleanup(func() { _ = socket.Close() }) // The test may have closed it.
	require.NoError(t, socket.SetDeadline(time.Now().Add(hung)))
	return &peer{t, socket, bufio.NewReader(socket)}
}

func dial(t *testing.T, s *server.Server) *peer {
	t.Helper()
	socket, err := net.Dial("tcp", s.Addr())
	require.NoError(t, err)
	// Left alone, the system would take in megabytes of the replies that a test does not read.
	require.NoError(t, socket.(*net.TCPConn).SetReadBuffer(256*kb))
	return newPeer(t, socket)
}

func bulk(s string) string { return string(redcon.AppendBulkString(nil, s)) }

func request(args ...string) string {
	encoded := redcon.AppendArray(nil, len(args))
	for _, arg := range args {
		encoded = redcon.AppendBulkString(encoded, arg)
	}
	return string(encoded)
}

func (p *peer) send(input string) {
	p.t.Helper()
	_, err := io.WriteString(p.socket, input)
	require.NoError(p.t, err)
}

func (p *peer) expect(want string) {
	p.t.Helper()
	got := make([]byte, len(want))
	n, err := io.ReadFull(p.in, got)
	if string(got[:n]) != want { // Testify would print megabytes.
		p.t.Fatalf("want %d bytes, %.100q; got %d, %.100q (error: %v)", len(want), want, n, got[:n], err)
	}
}

func (p *peer) exchange(input, want string) {
	p.t.Helper()
	p.send(input)
	p.expect(want)
}

func (p *peer) ping() {
	p.t.Helper()
	p.exchange("PING\r\n", "+PONG\r\n")
}

// expectEnd requires an orderly end of the connection, with nothing before it.
func (p *peer) expectEnd() {
	p.t.Helper()
	rest, err := io.ReadAll(p.in)
	require.NoError(p.t, err)
	require.Empty(p.t, string(rest))
}

// expectCutOff requires that the connection ends or is reset, and returns the bytes before that.
func (p *peer) expectCutOff() int {
	p.t.Helper()
	n, err := io.Copy(io.Discard, p.in)
	if err != nil {
		var failure net.Error
		require.ErrorAs(p.t, err, &failure)
		require.False(p.t, failure.Timeout(), "the connection stayed open")
	}
	return int(n)
}

func (p *peer) line() string {
	p.t.Helper()
	line, err := p.in.ReadString('\n')
	require.NoError(p.t, err)
	return strings.TrimSuffix(line, "\r\n")
}

// info returns a figure from INFO.
func (p *peer) info(field string) int {
	p.t.Helper()
	p.send("INFO\r\n")
	size, err := strconv.Atoi(p.line()[1:])
	require.NoError(p.t, err)
	text := make([]byte, size+len("\r\n"))
	_, err = io.ReadFull(p.in, text)
	require.NoError(p.t, err)
	match := regexp.MustCompile(`\n` + field + `:(\d+)\r`).FindSubmatch(text)
	require.NotNil(p.t, match, "INFO has no %s", field)
	n, err := strconv.Atoi(string(match[1]))
	require.NoError(p.t, err)
	return n
}

func (p *peer) awaitInfo(field string, want int) {
	p.t.Helper()
	eventually(p.t, field+" is "+strconv.Itoa(want), func() bool { return p.info(field) == want })
}

// store sets a key to a value in which a misplaced piece would show, and returns GET's reply.
func (p *peer) store(key string, size int) (reply string) {
	p.t.Helper()
	const oddLength = "abcdefghijklmnopqrstuvwxyz\r\n$*0"
	value := strings.Repeat(oddLength, size/len(oddLength)+1)[:size]
	p.exchange(request("SET", key, value), "+OK\r\n")
	return bulk(value)
}

// clog leaves the server with replies that it cannot send until p reads.
func (p *peer) clog() {
	p.t.Helper()
	p.store("clog", 64*kb)
	p.send("SETRANGE clog 8000000 x\r\nGET clog\r\n")
	p.expect(":8000001\r\n$8000001\r\n")
}
