package server_test

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

func TestRewrittenSettingsAndUsersOutlastARestart(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "redis.conf")
	require.NoError(t, os.WriteFile(path, []byte("save ''\nuser old on nopass\n"), 0o600))
	run := func(input, want string) {
		s, err := server.Start(t.Context(), server.Options{Args: []string{path, "--dir", dir}, Listeners: []net.Listener{listenOnLoopback(t)}})
		require.NoError(t, err)
		defer stopServer(t, s)
		dial(t, s).exchange(input, want)
	}
	run("ACL DELUSER old\r\nACL SETUSER app on >pw +get ~a* (+set ~b*)\r\nCONFIG SET requirepass top hz 33\r\nCONFIG REWRITE\r\nCONFIG REWRITE\r\n",
		":1\r\n+OK\r\n+OK\r\n+OK\r\n+OK\r\n")
	run("AUTH top\r\nCONFIG GET hz\r\nACL DELUSER old\r\nAUTH app pw\r\nSET b 1\r\nSET a 1\r\n",
		"+OK\r\n"+request("hz", "33")+":0\r\n+OK\r\n+OK\r\n-NOPERM")
}

func TestRewriteNeedsAFile(t *testing.T) {
	dial(t, startServer(t, server.Options{})).exchange("CONFIG REWRITE\r\n", "-ERR The server is running without a config file\r\n")
}
