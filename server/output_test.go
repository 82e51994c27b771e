package server_test

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

const outputLimitHits = "client_output_buffer_limit_disconnections"

func TestAPipelineMayBeSentWholeBeforeReading(t *testing.T) {
	// More than the sockets hold in either direction, so the server must read while it cannot write.
	var input, replies strings.Builder
	for i := range 256 {
		value := strings.Repeat(fmt.Sprintf("%08d", i), 8*kb)
		input.WriteString(request("ECHO", value))
		replies.WriteString(bulk(value))
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		dial(t, startServer(t, options.WithPatience(10*time.Millisecond))).exchange(input.String(), replies.String())
	})
}

func TestRepliesOutlastTheEndOfInput(t *testing.T) {
	endings := map[string]struct{ input, reply string }{
		"half-close":         {"", ""},
		"incomplete request": {"*2\r\n$3\r\nGET", ""},
		"QUIT":               {"QUIT\r\nPING\r\n", "+OK\r\n"},
		"bad input":          {"*x\r\n", "-ERR Protocol error: invalid multibulk length\r\n"},
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options.WithPatience(time.Millisecond))
		watcher := dial(t, s)
		replies := strings.Repeat(watcher.store("k", 100*kb), 80)
		for name, ending := range endings {
			t.Run(name, func(t *testing.T) {
				p := dial(t, s)
				p.ping()
				p.send(strings.Repeat("GET k\r\n", 80) + ending.input)
				require.NoError(t, p.socket.(*net.TCPConn).CloseWrite())
				dial(t, s).awaitInfo("connected_clients", 2) // The server has seen the end.
				p.expect(replies + ending.reply)
				p.expectEnd()
			})
		}
	})
}

func TestAClientThatReadsMayAskForMoreThanTheLimit(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		p := dial(t, startServer(t, options.WithPatience(hung), "--client-output-buffer-limit", "normal 1mb 0 0"))
		reply := p.store("k", 100*kb)
		p.send(strings.Repeat("GET k\r\nINCR n\r\n", 150))
		for i := range 150 {
			p.expect(fmt.Sprintf("%s:%d\r\n", reply, i+1))
		}
	})
}

func TestAClientThatNeverReadsHoldsUpNobody(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options.WithPatience(hung))
		stuck, other := dial(t, s), dial(t, s)
		stuck.clog()
		stuck.send("PING\r\n")
		for range 100 {
			other.ping()
		}
		assert.Equal(t, 2, other.info("connected_clients"))
		require.NoError(t, stuck.socket.Close())
		other.awaitInfo("connected_clients", 1)
	})
}

func TestAClientThatNeverReadsIsDisconnectedAtTheLimit(t *testing.T) {
	for name, limit := range map[string]string{"hard": "normal 2mb 0 0", "soft": "normal 0 2mb 0"} {
		t.Run(name, func(t *testing.T) {
			onBothTransports(t, func(t *testing.T, options server.Options) {
				s := startServer(t, options.WithPatience(time.Millisecond), "--client-output-buffer-limit", limit)
				stuck, other := dial(t, s), dial(t, s)
				reply := stuck.store("k", 100*kb)
				stuck.send(strings.Repeat("GET k\r\n", 300))
				other.awaitInfo(outputLimitHits, 1)
				other.awaitInfo("connected_clients", 1)
				assert.Less(t, stuck.expectCutOff(), 300*len(reply))
			})
		})
	}
}

func TestTheSoftLimitAppliesToASilentClient(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		stuck, other := dial(t, s), dial(t, s)
		stuck.clog()
		other.exchange("CONFIG SET client-output-buffer-limit 'normal 0 1mb 0'\r\n", "+OK\r\n")
		other.awaitInfo(outputLimitHits, 1)
		stuck.expectCutOff()
	})
}

func TestOneReplyOverTheLimitIsNeverBuilt(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-output-buffer-limit", "normal 2mb 0 0")
		p := dial(t, s)
		p.store("k", mb)
		before := allocatedBytes()
		p.send("MGET" + strings.Repeat(" k", 500) + "\r\nSET ran 1\r\n")
		assert.Zero(t, p.expectCutOff())
		assert.Less(t, allocatedBytes()-before, 64*mb)

		other := dial(t, s)
		other.exchange("EXISTS ran\r\n", ":0\r\n")
		assert.Equal(t, 1, other.info(outputLimitHits))
	})
}

func TestWritesAreAppliedThoughTheClientHasGone(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		p, other := dial(t, s), dial(t, s)
		p.store("k", 100*kb)
		// Little enough to be delivered at once, yet it takes many turns, and their replies fail.
		p.send(strings.Repeat("GET k\r\nINCR n\r\n", 100))
		require.NoError(t, p.socket.Close())
		other.ping()
		other.awaitInfo("connected_clients", 1)
		other.exchange("GET n\r\n", bulk("100"))
	})
}

func TestManyClientsEachGetTheirOwnReplies(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		peers := make([]*peer, 70) // more than two rounds of the event loop
		for i := range peers {
			peers[i] = dial(t, s)
		}
		for _, size := range []int{1, 300, 4000, 10_000} {
			value := func(i int) string { return strings.Repeat(fmt.Sprint(i, " "), size+i) }
			for i, p := range peers {
				p.send(request("ECHO", value(i)) + "PI")
			}
			for i, p := range peers {
				p.exchange("NG\r\n", bulk(value(i))+"+PONG\r\n")
			}
		}
	})
}
