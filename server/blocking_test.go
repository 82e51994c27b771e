package server_test

import (
	"fmt"
	"net"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

func popped(key, element string) string { return request(key, element) }

func TestRepliesAheadOfABlockingCommandLeaveAndThoseBehindItWait(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		waiter, pusher := dial(t, s), dial(t, s)
		waiter.exchange("PING\r\nBLPOP queue 0\r\nINCR after\r\n", "+PONG\r\n")
		waiter.send("INCR after\r\n")
		pusher.exchange("GET after\r\nRPUSH queue a\r\nLLEN queue\r\n", "$-1\r\n:1\r\n:0\r\n")
		waiter.expect(popped("queue", "a") + ":1\r\n:2\r\n")
	})
}

func TestATimeoutResumesThePipeline(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		waiter := dial(t, startServer(t, options))
		waiter.exchange("BLPOP a 0.01\r\nBZPOPMIN b 0.0001\r\nQUIT\r\n", "*-1\r\n*-1\r\n+OK\r\n")
		waiter.expectEnd()
	})
}

func TestAProtocolErrorBehindABlockingCommandWaitsItsTurn(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		waiter := dial(t, startServer(t, options))
		waiter.exchange("BLPOP a 0.01\r\n*x\r\n", "*-1\r\n-ERR Protocol error: invalid multibulk length\r\n")
		waiter.expectEnd()
	})
}

func TestEndOfInputCancelsABlockingCommand(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		waiter, pusher := dial(t, s), dial(t, s)
		waiter.send("PING\r\nBLPOP queue 0\r\nSET never 1\r\n")
		require.NoError(t, waiter.socket.(*net.TCPConn).CloseWrite())
		waiter.expect("+PONG\r\n")
		waiter.expectEnd()
		pusher.exchange("RPUSH queue a\r\nLLEN queue\r\nEXISTS never\r\n", ":1\r\n:1\r\n:0\r\n")
		require.Zero(t, pusher.info("blocked_clients"))
		require.Zero(t, pusher.info("total_blocking_keys"))
	})
}

func TestAClientThatGoesUnnoticedTakesNoElement(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can tell that a peer has gone without reading")
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--enable-debug-command", "local")
		waiter, pusher := dial(t, s), dial(t, s)
		waiter.send("BLPOP queue 0\r\n")
		pusher.awaitInfo("blocked_clients", 1)
		// The waiter hangs up behind input that takes the server many reads to get through.
		waiter.send(request("ECHO", string(make([]byte, 32<<10))))
		require.NoError(t, waiter.socket.Close())
		pusher.exchange("DEBUG SLEEP 0.05\r\nRPUSH queue a\r\nLLEN queue\r\n", "+OK\r\n:1\r\n:1\r\n")
	})
}

func TestEachElementReachesExactlyOneWorker(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		const workers, each = 8, 100
		s := startServer(t, options)
		taken := make(chan string, workers*each)
		var running sync.WaitGroup
		for range workers {
			worker := dial(t, s)
			running.Go(func() {
				for got := 0; got < each; {
					// The timeout is short, so that it races with the pushes.
					if worker.send("BLMOVE queue done LEFT RIGHT 0.001\r\n"); worker.line() != "*-1" {
						taken <- worker.line()
						got++
					}
				}
			})
		}
		pusher, want := dial(t, s), []string{}
		for i := range workers * each {
			want = append(want, strconv.Itoa(i))
			pusher.send(fmt.Sprintf("RPUSH queue %d\r\n", i))
			pusher.line()
		}
		running.Wait()
		close(taken)
		var got []string
		for element := range taken {
			got = append(got, element)
		}
		require.ElementsMatch(t, want, got)
		pusher.exchange("LLEN done\r\n", fmt.Sprintf(":%d\r\n", workers*each))
	})
}

func TestStopDoesNotWaitForBlockedClients(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		waiter := dial(t, s)
		waiter.send("BLPOP queue 1000\r\n")
		dial(t, s).awaitInfo("blocked_clients", 1)
		stopServer(t, s)
		waiter.expectEnd()
	})
}
