package server_test

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

func TestIPv6(t *testing.T) {
	probe, err := net.Listen("tcp6", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6 here:", err)
	}
	require.NoError(t, probe.Close())
	onBothTransports(t, func(t *testing.T, options server.Options) {
		options.Listeners = []net.Listener{}
		s := startServer(t, options, "--port", "auto", "--bind", "::1", "127.0.0.1")
		p := dial(t, s)
		p.send("CLIENT INFO\r\n")
		p.line()
		assert.Regexp(t, ` addr=\[::1\]:\d+ laddr=\[::1\]:\d+ `, p.line())
		dialPlain(t, "tcp", strings.Replace(s.Addr(), "[::1]", "127.0.0.1", 1)).ping()
	})
}

func TestTimeoutSparesThoseWhoWait(t *testing.T) {
	t.Parallel()
	onBothTransports(t, func(t *testing.T, options server.Options) {
		t.Parallel()
		s := startServer(t, options)
		subscriber, blocked, monitor, idle := dial(t, s), dial(t, s), dial(t, s), dial(t, s)
		monitor.exchange("MONITOR\r\n", "+OK\r\n")
		subscriber.exchange("SUBSCRIBE c\r\n", "*3\r\n"+bulk("subscribe")+bulk("c")+":1\r\n")
		blocked.send("BLPOP list 0\r\n")
		idle.awaitInfo("blocked_clients", 1)
		idle.exchange("CONFIG SET timeout 1\r\n", "+OK\r\n")
		idle.expectCutOff()

		assert.Equal(t, 4, dial(t, s).info("connected_clients"))
		dial(t, s).exchange("PUBLISH c m\r\nRPUSH list e\r\n", ":1\r\n:1\r\n")
		blocked.expect("*2\r\n" + bulk("list") + bulk("e"))
	})
}

func TestMaxMemoryClientsCountsEverythingHeld(t *testing.T) {
	filler := strings.Repeat("x", 600*kb)
	unfinished := "*2\r\n$4\r\nECHO\r\n$9000000\r\n"
	hogs := map[string]func(hog, other *peer){
		"input": func(hog, _ *peer) {
			_, _ = hog.socket.Write([]byte(unfinished + filler + filler)) // It may be cut off.
		},
		"output": func(hog, _ *peer) { hog.send("SETRANGE k 30000000 x\r\nGET k\r\n") },
		"transaction": func(hog, _ *peer) {
			hog.exchange("MULTI\r\n"+request("ECHO", filler), "+OK\r\n+QUEUED\r\n")
			_, _ = hog.socket.Write([]byte(request("ECHO", filler))) // Likewise.
		},
		"mail": func(hog, other *peer) {
			hog.exchange("SUBSCRIBE c\r\n", "*3\r\n"+bulk("subscribe")+bulk("c")+":1\r\n")
			other.exchange(request("EVAL", "for i = 1, 20 do redis.call('publish', 'c', ('x'):rep(1e5)) end", "0"), "$-1\r\n")
		},
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		for name, grow := range hogs {
			t.Run(name, func(t *testing.T) {
				s := startServer(t, options, "--maxmemory", "100mb", "--maxmemory-clients", "1%")
				hog, modest, other := dial(t, s), dial(t, s), dial(t, s)
				modest.exchange("MULTI\r\nPING\r\n", "+OK\r\n+QUEUED\r\n")
				hog.ping()
				grow(hog, other)
				other.awaitInfo("evicted_clients", 1)
				hog.expectCutOff()
				modest.exchange("EXEC\r\n", "*1\r\n+PONG\r\n")
			})
		}
	})
}

func TestTheLargestClientsAreEvictedFirst(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		holding := func(size int, noEvict string) *peer {
			p := dial(t, s)
			p.exchange("CLIENT NO-EVICT "+noEvict+"\r\nMULTI\r\n"+request("SET", "k", strings.Repeat("x", size)), "+OK\r\n+OK\r\n+QUEUED\r\n")
			return p
		}
		small, large, medium, exempt := holding(100*kb, "off"), holding(400*kb, "off"), holding(300*kb, "off"), holding(mb, "on")
		admin := dial(t, s)
		admin.exchange("CONFIG SET maxmemory-clients 500kb\r\n", "+OK\r\n")
		large.expectCutOff()
		assert.Equal(t, 1, admin.info("evicted_clients"))
		admin.exchange("CONFIG SET maxmemory-clients 1\r\n", "+OK\r\n") // It counts as 128 KB.
		medium.expectCutOff()
		small.exchange("EXEC\r\n", "*1\r\n+OK\r\n")
		exempt.exchange("EXEC\r\nCLIENT INFO\r\n", "*1\r\n+OK\r\n")
		exempt.line()
		assert.Contains(t, exempt.line(), " flags=e ")
	})
}

func TestAWholeRequestOverTheInputLimitDoesNotRun(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-query-buffer-limit", "1mb")
		p := dial(t, s)
		_, _ = p.socket.Write([]byte(request("SET", "k", strings.Repeat("x", mb)))) // It may be cut off.
		assert.Zero(t, p.expectCutOff())
		dial(t, s).exchange("EXISTS k\r\n", ":0\r\n")
	})
}

func TestASmallOutputLimitBindsOnlyItsClass(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-output-buffer-limit", "normal 100kb 0 0")
		p, subscriber, message := dial(t, s), dial(t, s), strings.Repeat("x", mb)
		subscriber.exchange("SUBSCRIBE c\r\n", "*3\r\n"+bulk("subscribe")+bulk("c")+":1\r\n")
		p.exchange(request("PUBLISH", "c", message), ":1\r\n")
		subscriber.expect("*3\r\n" + bulk("message") + bulk("c") + bulk(message))

		p.store("k", 101*kb)
		p.send("GET k\r\n")
		assert.Zero(t, p.expectCutOff())
	})
}
