package server_test

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

const (
	okReply     = "+OK\r\n"
	noAuthReply = "-NOAUTH Authentication required.\r\n"
)

func TestTheACLFileLoadsWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "users.acl")
	write := func(text string) { require.NoError(t, os.WriteFile(path, []byte(text), 0o600)) }
	write("user kept on >a +@all ~*\nuser dropped on >b +@all\n")
	s := startServer(t, server.Options{}, "--dir", dir, "--aclfile", "users.acl", "--requirepass", "root")
	root, kept, dropped := dial(t, s), dial(t, s), dial(t, s)
	root.exchange("PING\r\nAUTH root\r\n", noAuthReply+okReply)
	kept.exchange("AUTH kept a\r\n", okReply)
	dropped.exchange("AUTH dropped b\r\n", okReply)

	write("user kept on >a +ping\nuser new +nosuch\n")
	root.exchange("ACL LOAD\r\n", "-ERR "+path+":2: rule '+nosuch' of user 'new': Unknown command or category name in ACL\r\n")
	kept.exchange("SET k v\r\n", okReply)
	dropped.ping()

	write("user kept on >a +ping\n")
	root.exchange("ACL LOAD\r\n", okReply)
	kept.exchange("SET k v\r\n", "-NOPERM User kept has no permissions to run the 'set' command\r\n")
	dropped.expectCutOff()

	root.exchange("ACL SETUSER saved on >c +ping\r\nACL SAVE\r\n", okReply+okReply)
	next := dial(t, startServer(t, server.Options{}, "--aclfile", path))
	next.exchange("PING\r\nAUTH saved c\r\nAUTH root\r\n", noAuthReply+okReply+okReply)
}

func TestBadAccessSettingsStopTheStartAndShowNoSecret(t *testing.T) {
	for flags, want := range map[string]string{
		"--requirepass my secret":              "--requirepass: takes one value",
		"--user app >secret +nosuch":           "rule '+nosuch' of user 'app'",
		"--user app >secret --user app":        "Duplicate user 'app'",
		"--user app --aclfile users.acl":       "both by user and by aclfile",
		"--aclfile absent.acl":                 "absent.acl",
		"--aclfile .":                          "not an ordinary file",
		"--rename-command nosuch secret":       `"nosuch": no such command`,
		"--rename-command get set":             "another command has the new name",
		"--rename-command get secret a-second": "needs a command and its new name",
	} {
		_, err := server.Start(t.Context(), server.Options{
			Args:      append([]string{"--dir", t.TempDir()}, strings.Fields(flags)...),
			Listeners: []net.Listener{listenOnLoopback(t)},
		})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, strings.ReplaceAll(err.Error(), t.Name(), ""), "secret")
	}
}

func TestFilesArePrivateToTheirOwner(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files there take their folder's permissions")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "users.acl"), nil, 0o644)) //nolint:gosec // Saving must mend this.
	p := dial(t, startServer(t, server.Options{}, "--dir", dir, "--aclfile", "users.acl", "--appendonly", "yes"))
	p.exchange("SET k v\r\nSAVE\r\nACL SAVE\r\n", strings.Repeat(okReply, 3))
	require.FileExists(t, filepath.Join(dir, "dump.rdb"))
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir {
			assert.Zero(t, info.Mode().Perm()&0o077, path)
		}
		return err
	}))
}

func TestRenamedCommandsReachTheAOFByTheirTrueNames(t *testing.T) {
	const longName = "B840fc02d524045429941cc15f59e41cb7be6c52"
	files := []string{"--dir", t.TempDir(), "--appendonly", "yes"}
	renames := append([]string{
		"--rename-command", "INCR", longName, "--rename-command", "del", "", "--rename-command", "xgroup", "xg",
		"--user", "counter on nopass ~* +incr",
	}, files...)
	t.Run("write", func(t *testing.T) {
		p := dial(t, startServer(t, server.Options{}, renames...))
		p.exchange("INCR\r\nDEL\r\n", "-ERR unknown command 'INCR'\r\n-ERR unknown command 'DEL'\r\n")
		p.exchange(request("EVAL", "return redis.call('"+longName+"', 'n')", "0"), ":1\r\n")
		p.exchange("XG CREATE s g $ MKSTREAM\r\nSET gone v\r\nEXPIRE gone -1\r\n", okReply+okReply+":1\r\n")
		p.exchange("AUTH counter x\r\n"+longName+" n\r\n", okReply+":2\r\n")
	})
	for name, flags := range map[string][]string{"same names": renames, "true names": files} {
		t.Run(name, func(t *testing.T) {
			p := dial(t, startServer(t, server.Options{}, flags...))
			p.exchange("GET n\r\nEXISTS s gone\r\n", bulk("2")+":1\r\n")
		})
	}
}

// A farListener makes its connections, which are on loopback, seem to come from another machine.
type farListener struct{ net.Listener }

type farConn struct{ net.Conn }

func (l farListener) Accept() (net.Conn, error) {
	socket, err := l.Listener.Accept()
	return farConn{socket}, err
}

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1} }

// startWithFarClients returns a client on this machine, and a way to connect as if from another.
func startWithFarClients(t *testing.T, flags ...string) (near *peer, dialFar func() *peer) {
	t.Helper()
	far := farListener{listenOnLoopback(t)}
	s := startServer(t, server.Options{Listeners: []net.Listener{listenOnLoopback(t), far}}, flags...)
	return dial(t, s), func() *peer {
		socket, err := net.Dial("tcp", far.Addr().String())
		require.NoError(t, err)
		return newPeer(t, socket)
	}
}

func TestProtectedModeRefusesOtherMachinesUntilThereIsAPassword(t *testing.T) {
	near, dialFar := startWithFarClients(t)
	refused := dialFar()
	assert.Regexp(t, "^-DENIED Redis is running in protected mode", refused.line())
	refused.expectEnd()

	near.exchange("CONFIG SET requirepass p\r\n", okReply)
	dialFar().exchange("AUTH p\r\n", okReply)
	near.exchange("CONFIG SET requirepass '' protected-mode no\r\n", okReply)
	dialFar().ping()
}

func TestProtectedSettingsNeedLeave(t *testing.T) {
	dir := t.TempDir()
	move := request("CONFIG", "SET", "dir", dir, "dbfilename", "moved.rdb")
	const failed = "-ERR CONFIG SET failed (possibly related to argument 'dir') - "
	dial(t, startServer(t, server.Options{})).exchange(move, failed+"can't set protected config\r\n")

	near, dialFar := startWithFarClients(t, "--enable-protected-configs", "local", "--protected-mode", "no")
	dialFar().exchange(move, failed+"can't set protected config\r\n")
	near.exchange(move+"SAVE\r\n", okReply+okReply)
	assert.FileExists(t, filepath.Join(dir, "moved.rdb"))

	appending := startServer(t, server.Options{}, "--enable-protected-configs", "yes", "--appendonly", "yes")
	dial(t, appending).exchange(move, failed+"can't be changed while appendonly is on\r\n")
}

func TestARefusedConfigSetLeavesTheDefaultUsersPasswords(t *testing.T) {
	dir := t.TempDir()
	startServer(t, server.Options{}, "--dir", dir, "--save", "3600 1") // It claims the dump.
	s := startServer(t, server.Options{}, "--dir", dir, "--user", "default on >old +@all")
	p := dial(t, s)
	p.exchange("AUTH old\r\nCONFIG SET requirepass new save '60 1'\r\n", okReply)
	assert.Regexp(t, "^-ERR CONFIG SET failed", p.line())
	dial(t, s).exchange("PING\r\nAUTH old\r\n", noAuthReply+okReply)
}

func TestNothingPilesUpBeforeAuth(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--requirepass", "p")
		root := dial(t, s)
		root.exchange("AUTH p\r\n", okReply)
		sendUntilCutOff := func(input string) {
			const farMoreThanSocketsHold = 256 << 20
			p, chunk := dial(t, s), []byte(strings.Repeat(input, 1000))
			for sent := 0; sent < farMoreThanSocketsHold; sent += len(chunk) {
				if _, err := p.socket.Write(chunk); err != nil {
					require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
					return
				}
			}
			t.Fatal("the connection stayed open")
		}
		sendUntilCutOff("HELLO\r\n") // It reads none of the replies.
		root.awaitInfo("client_output_buffer_limit_disconnections", 1)

		root.exchange("CLIENT PAUSE 3600000 ALL\r\n", okReply) // It holds back even AUTH.
		sendUntilCutOff("AUTH guess\r\n")
	})
}

func TestBroadcastsNameOnlyTheKeysThatAUserHasRightsTo(t *testing.T) {
	s := startServer(t, server.Options{}, "--user", "u on nopass +@all %R~mine:*")
	u, writer := dial(t, s), dial(t, s)
	u.send("HELLO 3 AUTH u x\r\nCLIENT TRACKING ON BCAST\r\n")
	for u.line() != "+OK" { //nolint:revive // It skips HELLO's reply.
	}
	writer.exchange("SET theirs v\r\nMSET theirs v mine:1 v\r\n", okReply+okReply)
	u.expect(">2\r\n" + bulk("invalidate") + "*1\r\n" + bulk("mine:1"))
	u.ping()
}
