package server_test

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
	"miniredisd/server"
)

const (
	spin = "while true do end"

	busyWithScript   = "-BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.\r\n"
	busyWithFunction = "-BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE.\r\n"
)

func eval(script string) string { return request("EVAL", script, "0") }

// onImpatientServers runs a test on each transport, with and without the AOF, on a server where
// scripts overrun almost at once.
func onImpatientServers(t *testing.T, test func(*testing.T, *server.Server)) {
	t.Helper()
	onBothTransports(t, func(t *testing.T, options server.Options) {
		for _, aof := range []string{"no", "yes"} {
			t.Run("appendonly "+aof, func(t *testing.T) {
				test(t, startServer(t, options, "--busy-reply-threshold", "1", "--appendonly", aof, "--enable-debug-command", "yes"))
			})
		}
	})
}

// startImpatient starts a server in a folder, which the test must stop.
func startImpatient(t *testing.T, options server.Options, dir string, flags ...string) *server.Server {
	t.Helper()
	options.Args = append([]string{"--dir", dir, "--busy-reply-threshold", "1"}, flags...)
	options.Listeners = []net.Listener{listenOnLoopback(t)}
	s, err := server.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.StopWithoutSaving(t.Context()); <-s.Done() })
	return s
}

func (p *peer) awaitBusy() {
	p.t.Helper()
	eventually(p.t, "the server is busy", func() bool { return strings.HasPrefix(p.ask("PING"), "-BUSY ") })
}

func (p *peer) expectKilled() {
	p.t.Helper()
	require.Regexp(p.t, `^-ERR Script killed by user with SCRIPT KILL\.\.\.`, p.line())
}

func TestAnEndlessScriptYieldsToKill(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		runner, other := dial(t, s), dial(t, s)
		for _, script := range []string{
			spin,
			"while true do pcall(function() " + spin + " end) end",
			"while true do redis.pcall('get', 'k') end",
			"local t = {} t[1] = t t[2] = t return t",
		} {
			runner.send("SET k before\r\n" + eval(script) + "GET k\r\n")
			other.awaitBusy()
			other.exchange("SET k during\r\nFUNCTION KILL\r\nFUNCTION STATS\r\n"+eval("return 1"), strings.Repeat(busyWithScript, 4))
			dial(t, s).exchange("SCRIPT KILL\r\n", "+OK\r\n")
			runner.expect("+OK\r\n")
			runner.expectKilled()
			runner.expect(bulk("before"))
			other.exchange("SCRIPT KILL\r\n", "-NOTBUSY No scripts in execution right now.\r\n")
		}
	})
}

func TestAnEndlessFunctionShowsInStatsAndYieldsToKill(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		runner, other := dial(t, s), dial(t, s)
		runner.exchange(request("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('spin', function() "+spin+" end)"), bulk("lib"))
		runner.send("FCALL spin 1 key\r\n")
		other.awaitBusy()
		other.exchange("SCRIPT KILL\r\nFUNCTION FLUSH\r\n", busyWithFunction+busyWithFunction)
		other.exchange("FUNCTION STATS\r\n", "*4\r\n"+bulk("running_script")+"*6\r\n"+bulk("name")+bulk("spin")+
			bulk("command")+request("FCALL", "spin", "1", "key")+bulk("duration_ms"))
		require.Regexp(t, `^:[1-9]\d*$`, other.line())
		dial(t, s).exchange("FUNCTION KILL\r\n", "+OK\r\n")
		runner.expectKilled()
	})
}

func TestATransactionGoesOnAfterItsScriptIsKilled(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		runner, other := dial(t, s), dial(t, s)
		other.exchange("MULTI\r\nINCR n\r\n", "+OK\r\n+QUEUED\r\n")
		runner.exchange("MULTI\r\nINCR n\r\n"+eval(spin)+"INCR n\r\n", "+OK\r\n"+strings.Repeat("+QUEUED\r\n", 3))
		runner.send("EXEC\r\n")
		killer := dial(t, s)
		killer.awaitBusy()
		other.expectError("EXEC\r\n", "EXECABORT Transaction discarded because of: BUSY")
		killer.exchange("SCRIPT KILL\r\n", "+OK\r\n")
		runner.expect("*3\r\n:1\r\n")
		runner.expectKilled()
		runner.expect(":2\r\n")
		other.exchange("DEBUG RELOAD\r\nGET n\r\n", "+OK\r\n"+bulk("2"))
	})
}

func TestRequestsInTheRoundOfAnOverrunningScriptAreEachAnsweredOnce(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		peers := make([]*peer, 9)
		for i := range peers {
			peers[i] = dial(t, s)
			peers[i].ping()
		}
		// While the server sleeps the requests gather, so it finds them all at once.
		killer, runner := dial(t, s), peers[4]
		killer.ping()
		killer.send("DEBUG SLEEP 0.02\r\n")
		for _, p := range peers {
			if p == runner {
				p.send(eval(spin))
			} else {
				p.send("INCR n\r\n")
			}
		}
		killer.line() // OK, or BUSY if the script got in first.
		killer.awaitBusy()
		counted := 0
		for _, p := range peers {
			if p == runner {
				continue
			}
			if reply := p.line(); reply[0] == ':' {
				counted++
			} else {
				require.Equal(t, busyWithScript, reply+"\r\n")
			}
		}
		killer.exchange("SCRIPT KILL\r\n", "+OK\r\n")
		runner.expectKilled()
		for _, p := range peers {
			p.ping()
		}
		require.Equal(t, ":"+strconv.Itoa(counted), killer.ask("INCRBY n 0"))
	})
}

func TestAScriptOutlivesItsClient(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		runner, other, leaver := dial(t, s), dial(t, s), dial(t, s)
		leaver.exchange("WATCH k\r\n", "+OK\r\n")
		runner.send(eval(spin))
		other.awaitBusy()
		require.NoError(t, runner.socket.Close())
		require.NoError(t, leaver.socket.Close())
		other.exchange("PING\r\nSCRIPT KILL\r\n", busyWithScript+"+OK\r\n")
		eventually(t, "the script has ended", func() bool { return other.ask("PING") == "+PONG" })
		other.awaitInfo("connected_clients", 1)
	})
}

func TestWaitersAreNotServedFromTheMiddleOfAScript(t *testing.T) {
	onImpatientServers(t, func(t *testing.T, s *server.Server) {
		runner, waiter, other := dial(t, s), dial(t, s), dial(t, s)
		waiter.send("BLPOP queue 0\r\n")
		other.awaitInfo("blocked_clients", 1)
		runner.exchange("MULTI\r\nRPUSH queue early\r\n"+eval(spin)+"LPUSH queue late\r\n", "+OK\r\n"+strings.Repeat("+QUEUED\r\n", 3))
		runner.send("EXEC\r\n")
		other.awaitBusy()
		other.exchange("SCRIPT KILL\r\n", "+OK\r\n")
		waiter.expect(popped("queue", "late"))
	})
}

func TestAScriptThatHasWrittenEndsOnlyWithTheServerAndLeavesNoTrace(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		dir := t.TempDir()
		s := startImpatient(t, options, dir, "--appendonly", "yes")
		runner, other := dial(t, s), dial(t, s)
		runner.exchange("SET before 1\r\n", "+OK\r\n")
		runner.send(eval("redis.call('set', 'a', 1) redis.call('set', 'b', 1) " + spin))
		other.awaitBusy()
		other.expectError("SCRIPT KILL\r\n", "UNKILLABLE")
		other.expectError("SHUTDOWN\r\n", "BUSY")
		require.Error(t, s.Stop(t.Context()), "half of the script's work would be saved")
		other.send("SHUTDOWN NOSAVE\r\n")
		other.expectEnd()
		<-s.Done()
		require.NoError(t, s.Err())
		require.NoFileExists(t, filepath.Join(dir, "dump.rdb"))

		_, p := mustStartLogging(t, vfs.OS{}, dir)
		p.exchange("KEYS *\r\n", request("before"))
	})
}

func TestStopEndsAnEndlessScriptAndSaves(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		dir := t.TempDir()
		s := startImpatient(t, options, dir)
		dial(t, s).send("SET k v\r\n" + eval(spin))
		dial(t, s).awaitBusy()
		stopServer(t, s)
		dump, err := os.ReadFile(filepath.Join(dir, "dump.rdb"))
		require.NoError(t, err)
		require.Contains(t, string(dump), "\x01k\x01v")
	})
}

func TestStopEndsAnEndlessScriptThatHasNoThreshold(t *testing.T) {
	s := startImpatient(t, server.Options{}, t.TempDir(), "--busy-reply-threshold", "0")
	runner := dial(t, s)
	runner.ping()
	runner.send(eval(spin))
	time.Sleep(50 * time.Millisecond) // Nothing can show that it has begun.
	stopServer(t, s)
}
