package server_test

import (
	"bufio"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"miniredisd/server"
)

const childTransport, childLimit = "MINIREDISD_TEST_CHILD", 64

// serveAsChild prints an address, and serves it under a low limit until SHUTDOWN.
func serveAsChild(t *testing.T, portable bool) {
	t.Helper()
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: childLimit, Max: childLimit}))
	s := startServer(t, server.Options{Portable: portable, Logger: slog.New(slog.NewTextHandler(os.Stdout, nil))}, "--io-threads", "1")
	<-s.Done()
}

func TestAProcessWithFewDescriptors(t *testing.T) {
	if portable, isChild := os.LookupEnv(childTransport); isChild {
		serveAsChild(t, portable == "true")
		return
	}
	name := t.Name()
	onBothTransports(t, func(t *testing.T, options server.Options) {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+name+"$", "-test.timeout="+hung.String())
		child.Env = append(os.Environ(), fmt.Sprint(childTransport, "=", options.Portable))
		output, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		log := bufio.NewScanner(output)
		awaitLog := func(pattern string) []string {
			for log.Scan() {
				if match := regexp.MustCompile(pattern).FindStringSubmatch(log.Text()); match != nil {
					return match
				}
			}
			require.FailNow(t, "the log ended", "without %s", pattern)
			return nil
		}

		const room = childLimit - 32
		awaitLog("Lowering maxclients.* to=" + strconv.Itoa(room))
		addr := awaitLog(`Ready.* on=(\S+)`)[1]
		admin := dialPlain(t, "tcp", addr)
		admin.send("CONFIG SET maxclients 33\r\n")
		assert.Contains(t, admin.line(), "try with 32")

		// However many are refused and stay, descriptors are left for files.
		var crowd []*peer
		for range 2 * childLimit {
			crowd = append(crowd, dialPlain(t, "tcp", addr))
		}
		for _, p := range crowd[room-1:] {
			p.expect("-ERR max number of clients reached\r\n")
		}
		admin.exchange("SAVE\r\n", "+OK\r\n")

		// With none at all, it pauses between tries, and goes on serving those that it has.
		setLimit := func(n uint64) {
			require.NoError(t, unix.Prlimit(child.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: n, Max: childLimit}, nil))
		}
		setLimit(0)
		late := dialPlain(t, "tcp", addr)
		var tries [2]time.Time
		for i := range tries {
			tries[i], err = time.Parse(time.RFC3339, awaitLog(`time=(\S+) .*Cannot accept.*too many open files`)[1])
			require.NoError(t, err)
		}
		assert.Greater(t, tries[1].Sub(tries[0]), 50*time.Millisecond)
		for _, p := range crowd {
			require.NoError(t, p.socket.Close())
		}
		admin.awaitInfo("connected_clients", 1)
		setLimit(childLimit)
		late.ping()

		late.send("SHUTDOWN NOSAVE\r\n")
		require.NoError(t, late.socket.(*net.TCPConn).CloseWrite())
		assert.NoError(t, child.Wait())
	})
}

func TestKeepAliveReachesTheSocket(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--tcp-keepalive", "60")
		option := func(level, name int) int {
			p := dial(t, s)
			p.send("CLIENT INFO\r\n")
			p.line()
			fd, err := strconv.Atoi(regexp.MustCompile(` fd=(\d+)`).FindStringSubmatch(p.line())[1])
			require.NoError(t, err)
			value, err := unix.GetsockoptInt(fd, level, name)
			require.NoError(t, err)
			return value
		}
		assert.Equal(t, 1, option(unix.SOL_SOCKET, unix.SO_KEEPALIVE))
		assert.Equal(t, 60, option(unix.IPPROTO_TCP, unix.TCP_KEEPIDLE))
		assert.Equal(t, 20, option(unix.IPPROTO_TCP, unix.TCP_KEEPINTVL))
		dial(t, s).exchange("CONFIG SET tcp-keepalive 0\r\n", "+OK\r\n")
		assert.Zero(t, option(unix.SOL_SOCKET, unix.SO_KEEPALIVE))
	})
}
