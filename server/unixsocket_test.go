//go:build unix

package server_test

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

// socketPath is shorter than one in t.TempDir, which can be too long for a socket.
func socketPath(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	return filepath.Join(dir, "s")
}

func TestUnixSocket(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		path := socketPath(t)
		options.Listeners = []net.Listener{}
		s := startServer(t, options, "--port", "0", "--dir", filepath.Dir(path), "--unixsocket", "s", "--unixsocketperm", "660",
			"--enable-debug-command", "local")
		assert.Equal(t, path, s.Addr())
		info, err := os.Lstat(path)
		require.NoError(t, err)
		assert.Equal(t, fs.ModeSocket|0o660, info.Mode())

		p := dialPlain(t, "unix", path)
		p.exchange("GET k\r\nDEBUG SLEEP 0\r\n", "$-1\r\n+OK\r\n")
		reply := p.store("k", 2*mb)
		p.exchange("GET k\r\nCLIENT INFO\r\n", reply)
		p.line()
		line := p.line()
		assert.Contains(t, line, " addr="+path+":0 laddr="+path+":0 ")
		assert.Contains(t, line, " flags=U ")

		stopServer(t, s)
		assert.NoFileExists(t, path)
	})
}

func TestOnlyAStaleSocketIsReplaced(t *testing.T) {
	path := socketPath(t)
	refusal := func(path string) error {
		_, err := server.Start(t.Context(), server.Options{Args: []string{"--port", "0", "--dir", t.TempDir(), "--unixsocket", path}})
		return err
	}
	require.ErrorContains(t, refusal(path+strings.Repeat("s", 200)), "can have at most")

	require.NoError(t, os.WriteFile(path, []byte("precious"), 0o600))
	require.ErrorContains(t, refusal(path), "cannot listen on "+path+": a file that is not a socket")
	require.NoError(t, os.Remove(path))

	crashed, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	require.NoError(t, err)
	crashed.SetUnlinkOnClose(false)
	require.NoError(t, crashed.Close())
	first := startServer(t, server.Options{}, "--unixsocket", path)

	require.ErrorContains(t, refusal(path), "another server is listening")
	dialPlain(t, "unix", path).ping()

	require.NoError(t, os.Rename(path, path+"-old"))
	startServer(t, server.Options{}, "--unixsocket", path)
	stopServer(t, first)
	dialPlain(t, "unix", path).ping() // The first did not remove its successor's.
}
