package miniredis_test

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"miniredisd/miniredis"
	"miniredisd/miniredis/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A client sends inline commands and shows each reply as text.
type client struct {
	net.Conn
	replies *bufio.Reader
}

func newClient(conn net.Conn) *client { return &client{conn, bufio.NewReader(conn)} }

// connect dials over TCP, or in memory if the server has no address.
func connect(t testing.TB, m *miniredis.Miniredis) *client {
	dial := m.Dial
	if m.Addr() != "" {
		dial = func() (net.Conn, error) { return net.Dial("tcp", m.Addr()) }
	}
	conn, err := dial()
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return newClient(conn)
}

func (c *client) send(lines ...string) {
	_, _ = c.Write([]byte(strings.Join(lines, "\r\n") + "\r\n")) // The read fails too.
}

func (c *client) read() string {
	reply, err := server.ParseReply(c.replies)
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprint(reply)
}

func (c *client) do(line string) string {
	c.send(line)
	return c.read()
}

// offline returns a server that is reached in memory.
func offline(t testing.TB) *miniredis.Miniredis {
	m := miniredis.NewMiniRedis()
	t.Cleanup(m.Close)
	return m
}
