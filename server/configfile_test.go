package server_test

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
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

func TestRequirepassOutranksASavedNopass(t *testing.T) {
	path := filepath.Join(t.TempDir(), "redis.conf")
	run := func(file, input, want string) string {
		require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
		s, err := server.Start(t.Context(), server.Options{
			Args: []string{path, "--save", "", "--dir", filepath.Dir(path)}, Listeners: []net.Listener{listenOnLoopback(t)},
		})
		require.NoError(t, err)
		defer stopServer(t, s)
		dial(t, s).exchange(input+"CONFIG REWRITE\r\n", want+okReply)
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	const open = "user default on nopass sanitize-payload ~* &* +@all\n"
	assert.NotContains(t, run(open+"requirepass top\n", "PING\r\nAUTH top\r\n", noAuthReply+okReply), "on nopass")
	assert.NotContains(t, run("requirepass top\n", "AUTH top\r\nACL SETUSER default nopass\r\n", okReply+okReply), "requirepass top")

	require.NoError(t, os.WriteFile(path, []byte(open), 0o600))
	s := startServer(t, server.Options{}, "--aclfile", path, "--requirepass", "top")
	dial(t, s).exchange("PING\r\nAUTH top\r\nACL LOAD\r\n", noAuthReply+okReply+okReply)
	dial(t, s).exchange("PING\r\n", noAuthReply)
}

func TestRulesMayNameWhatOnlyRedisHas(t *testing.T) {
	const rules = "+@all -migrate -@json -cluster|meet +readonly -ft.search -@bloom"
	p := dial(t, startServer(t, server.Options{}, "--rename-command", "SLAVEOF", "", "--user default on nopass ~* &* alldbs "+rules))
	p.exchange("ACL LIST\r\n", request("user default on nopass sanitize-payload ~* &* "+rules))
	p.exchange("BF.ADD f a\r\n", "-NOPERM User default has no permissions to run the 'bf.add' command\r\n")
	for _, slip := range []string{"-migrat", "-@jsno", "-cluster|meat", "-bf.ad"} {
		p.exchange("ACL SETUSER u "+slip+"\r\n", "-ERR Error in ACL SETUSER modifier '"+slip+"': Unknown command or category name in ACL\r\n")
	}
}
