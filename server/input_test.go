package server_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"miniredisd/server"
)

func TestBadInputGetsAnErrorAndEndsTheConnection(t *testing.T) {
	long := strings.Repeat("1", 65*kb)
	const http = "this port speaks RESP, not HTTP"
	cases := map[string]struct{ input, problem string }{
		"negative length":    {"*1\r\n$-2\r\nab\r\n", "invalid bulk length"},
		"huge length":        {"*1\r\n$536870913\r\n", "invalid bulk length"},
		"non-numeric length": {"*1\r\n$x\r\n", "invalid bulk length"},
		"huge count":         {"*2147483648\r\n", "invalid multibulk length"},
		"non-numeric count":  {"*x\r\n", "invalid multibulk length"},
		"not a bulk string":  {"*1\r\n:1\r\n", "expected '$', got ':'"},
		"line break as type": {"*1\r\n\r\n", "expected '$', got ' '"},
		"long line":          {long, "too big inline request"},
		"long count":         {"*" + long, "too big mbulk count string"},
		"long length":        {"*1\r\n$" + long, "too big bulk count string"},
		"unbalanced quotes":  {"SET a \"b\r\n", "unbalanced quotes in request"},
		"HTTP POST":          {"POST / HTTP/1.1\r\nHost: localhost\r\n\r\n", http},
		"HTTP GET":           {"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", http},
		"much more to come":  {"*x\r\n" + strings.Repeat("PING\r\n", 20_000), "invalid multibulk length"},
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				p := dial(t, s)
				p.exchange("PING\r\n"+c.input+"SET ran 1\r\n", "+PONG\r\n-ERR Protocol error: "+c.problem+"\r\n")
				p.expectEnd()
				dial(t, s).exchange("EXISTS ran\r\n", ":0\r\n")
			})
		}
		dial(t, s).awaitInfo("connected_clients", 1)
	})
}

func TestRequestsMayArriveAByteAtATime(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		p, other := dial(t, s), dial(t, s)
		for _, c := range request("SET", "k", "a\r\nb") + "\r\n*0\r\nGET 'k'\n" {
			p.send(string(c))
			other.ping() // It takes its turn with the buffers that connections share.
		}
		p.expect("+OK\r\n" + bulk("a\r\nb"))
	})
}

func TestALargeValueAndAMillionArguments(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		p := dial(t, startServer(t, options))
		p.exchange("GET large\r\nPING\r\n", p.store("large", 5*mb)+"+PONG\r\n")
		p.exchange("*1000001\r\n"+bulk("PING")+strings.Repeat(bulk(""), 1_000_000)+"PING\r\n",
			"-ERR wrong number of arguments for 'ping' command\r\n+PONG\r\n")
		p.exchange("*50001\r\n"+bulk("EXISTS")+strings.Repeat(bulk("large"), 50_000), ":50000\r\n")
	})
}

func allocatedBytes() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.TotalAlloc)
}

func TestMemoryFollowsTheBytesReceived(t *testing.T) {
	inputs := []string{
		"*1\r\n$536870912\r\n" + strings.Repeat("x", 300*kb),
		"*2147483647\r\n" + strings.Repeat(bulk(strings.Repeat("x", 300)), kb),
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		for _, input := range inputs {
			s := startServer(t, options)
			watcher, before := dial(t, s), allocatedBytes()
			dial(t, s).send(input)
			polled := 0
			eventually(t, "all has arrived", func() bool {
				polled += len("INFO\r\n")
				return watcher.info("total_net_input_bytes") == len(input)+polled
			})
			watcher.ping()
			assert.Less(t, allocatedBytes()-before, 256*mb)
		}
	})
}

func TestQueryBufferLimit(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-query-buffer-limit", "1mb")
		p := dial(t, s)
		// The limit is on input that waits, not on a pipeline.
		p.exchange(strings.Repeat(request("SET", "k", strings.Repeat("x", 900*kb)), 3), strings.Repeat("+OK\r\n", 3))

		_, _ = io.WriteString(p.socket, request("SET", "k", strings.Repeat("x", 2*mb))) // It may be cut short.
		assert.Zero(t, p.expectCutOff())
		other := dial(t, s)
		other.exchange("STRLEN k\r\n", ":921600\r\n")
		assert.Equal(t, 1, other.info("client_query_buffer_limit_disconnections"))
	})
}
