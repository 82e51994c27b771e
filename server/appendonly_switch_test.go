package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

const switchOn = "CONFIG SET appendonly yes\r\n"

func TestSwitchingOnIsConfirmedOnceTheBaseIsInPlace(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir, "--appendonly", "no")
	first, second := dial(t, s), dial(t, s)
	p.exchange("INCR n\r\n", ":1\r\n")

	release := holdWrites(t, files, "base.rdb.tmp")
	first.send(switchOn + "INCR n\r\n")
	second.send(switchOn)
	p.awaitInfo("blocked_clients", 2)
	p.exchange("INCR n\r\nCONFIG SET hz 400\r\n", ":2\r\n+OK\r\n")
	release()

	require.Equal(t, "+OK", second.line())
	require.Equal(t, "+OK", first.line())
	require.Equal(t, ":3", first.line())
	requireCount(t, files.AfterKill(), dir, "3")
}

func TestSwitchingOnWaitsItsTurnAndCanBeCalledOff(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir, "--appendonly", "no")
	waiter, release := dial(t, s), holdWrites(t, files, "dump.rdb.tmp")
	p.ask("BGSAVE")
	waiter.send(switchOn)
	p.awaitInfo("blocked_clients", 1)
	p.exchange("CONFIG SET appendonly no\r\n", "+OK\r\n")
	require.Equal(t, "+OK", waiter.line())

	waiter.send(switchOn)
	p.awaitInfo("blocked_clients", 1)
	p.exchange("INCR n\r\n", ":1\r\n")
	release()
	require.Equal(t, "+OK", waiter.line())
	requireCount(t, files.AfterKill(), dir, "1")
}

func TestAFailedBaseUndoesTheWholeConfigSet(t *testing.T) {
	const set = "CONFIG SET appendfsync no appendonly yes\r\n"
	for input, replies := range map[string]int{set: 0, "MULTI\r\n" + set + "EXEC\r\n": 2} {
		files := vfstest.New()
		_, p := mustStartLogging(t, files, t.TempDir(), "--appendonly", "no")
		files.SetHook(func(op vfstest.Op, path string) error {
			if op == vfstest.Write && strings.HasSuffix(path, "base.rdb.tmp") {
				return vfstest.ErrIO
			}
			return nil
		})
		p.send(input)
		for range replies {
			p.line()
		}
		require.Contains(t, p.line(), "-ERR CONFIG SET failed (possibly related to argument 'appendonly')")
		p.exchange("CONFIG GET appendonly appendfsync\r\nSET k v\r\n", request("appendonly", "no", "appendfsync", "everysec")+"+OK\r\n")
		require.Zero(t, p.info("aof_enabled"))
	}
}

// Whatever a transaction does to the files, a crash at any step leaves all of it or none, and all
// of it once it has been answered.
func TestACrashNeverSplitsATransaction(t *testing.T) {
	for _, c := range []struct{ appendOnly, middle string }{
		{"yes", "PING"}, {"yes", "BGREWRITEAOF"}, {"yes", "BGSAVE"}, {"yes", "DEBUG RELOAD"}, {"no", "CONFIG SET appendonly yes"},
	} {
		t.Run(c.middle, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			start := session(t, vfstest.New(), dir, c.appendOnly, "SET n 0", "SAVE")
			for step, crashed := 1, true; crashed; step++ {
				files, want := start.AfterKill(), []string{":0", ":3"}
				s, p := mustStartLogging(t, files, dir, "--appendonly", c.appendOnly, "--appendfsync", "always")
				files.CrashAt(step)
				for _, command := range []string{"MULTI", "INCR n", "INCR n", c.middle, "INCR n"} {
					p.ask(command)
				}
				if reply := p.words("EXEC"); len(reply) == 4 && reply[2][0] != '-' {
					want = want[1:]
				}
				watcher := dial(t, s)
				eventually(t, "the files are at rest", func() bool {
					return files.Crashed() || watcher.info("aof_rewrite_in_progress") == 0 && (c.middle != "BGSAVE" || watcher.info("rdb_changes_since_last_save") == 0)
				})
				require.NoError(t, s.StopWithoutSaving(t.Context()))
				crashed = files.Crashed()

				for _, after := range []*vfstest.FS{files.AfterKill(), files.AfterPowerCut(uint64(step))} {
					s, p := mustStartLogging(t, after, dir, "--appendonly", "no")
					require.Contains(t, []string{":0", ":3"}, p.ask("INCRBY n 0"), "the dump, step %d", step)
					stopServer(t, s)
					s, p = mustStartLogging(t, after, dir)
					require.Contains(t, want, p.ask("INCRBY n 0"), "step %d", step)
					stopServer(t, s)
				}
			}
		})
	}
}

func TestFlushAllInATransactionSavesAfterIt(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartSaving(t, files, dir, "--hz", "500")
	p.exchange("SET old 1\r\nMULTI\r\nFLUSHALL\r\nSET new 1\r\nEXEC\r\n", "+OK\r\n+OK\r\n+QUEUED\r\n+QUEUED\r\n*2\r\n+OK\r\n+OK\r\n")
	p.awaitInfo("rdb_changes_since_last_save", 0)
	require.Equal(t, 1, p.info("rdb_saves"))
}

func TestWaitAOFWaitsForTheSync(t *testing.T) {
	answer := func(local int) string { return fmt.Sprintf("*2\r\n:%d\r\n:0\r\n", local) }
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir, "--appendfsync", "no")
	p.exchange("INCR n\r\nWAITAOF 0 0 0\r\n", ":1\r\n"+answer(0))
	p.exchange("INCR n\r\nWAITAOF 1 0 0\r\n", ":2\r\n"+answer(1))
	requireCount(t, files.AfterPowerCut(0), dir, "2")

	release := hold(t, files, vfstest.Sync, "incr.aof")
	p.exchange("INCR n\r\nWAITAOF 1 0 5\r\n", ":3\r\n"+answer(0))
	p.send("INCR n\r\nWAITAOF 1 0 0\r\n") // The sync that is under way began too early for it.
	dial(t, s).awaitInfo("blocked_clients", 1)
	release()
	p.exchange("", ":4\r\n"+answer(1))
	requireCount(t, files.AfterPowerCut(0), dir, "4")
}
