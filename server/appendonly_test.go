package server_test

import (
	"fmt"
	"log/slog"
	"maps"
	"math"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
	"miniredisd/internal/vfs/vfstest"
	"miniredisd/server"
)

const (
	rewriteStarted   = "+Background append only file rewriting started\r\n"
	rewriteScheduled = "+Background append only file rewriting scheduled\r\n"
)

func logging(flags ...string) []string {
	return append([]string{"--appendonly", "yes", "--save", "", "--hz", "500"}, flags...)
}

func mustStartLogging(t *testing.T, files vfs.FS, dir string, flags ...string) (*server.Server, *peer) {
	t.Helper()
	return mustStartSaving(t, files, dir, logging(flags...)...)
}

func (p *peer) ask(input string) string {
	p.t.Helper()
	p.send(input + "\r\n")
	return p.line()
}

func (p *peer) awaitRewrite() {
	p.t.Helper()
	p.awaitInfo("aof_rewrite_scheduled", 0)
	p.awaitInfo("aof_rewrite_in_progress", 0)
}

// requireSurvives checks that a server started on files holds what p's does.
func (p *peer) requireSurvives(files vfs.FS, dir string) {
	p.t.Helper()
	s, next := mustStartLogging(p.t, files, dir)
	require.Equal(p.t, p.ask("DEBUG DIGEST"), next.ask("DEBUG DIGEST"))
	require.NoError(p.t, s.Check())
	stopServer(p.t, s)
}

// holdWrites keeps writes to files with that suffix waiting, until release is called.
func holdWrites(t *testing.T, files *vfstest.FS, suffix string) (release func()) {
	return hold(t, files, vfstest.Write, suffix)
}

func hold(t *testing.T, files *vfstest.FS, held vfstest.Op, suffix string) (release func()) {
	released := make(chan struct{})
	files.SetHook(func(op vfstest.Op, path string) error {
		if op == held && strings.HasSuffix(path, suffix) {
			<-released
		}
		return nil
	})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return release
}

func TestTheAOFIsBuiltFromADumpAndThenWins(t *testing.T) {
	dir := t.TempDir()
	s, p := mustStartSaving(t, vfs.OS{}, dir)
	p.exchange("SET a 1\r\n", "+OK\r\n")
	stopServer(t, s)

	for want := 2; want < 5; want++ {
		s, p = mustStartLogging(t, vfs.OS{}, dir)
		p.exchange("INCR a\r\nSELECT 3\r\nINCR b\r\n", fmt.Sprintf(":%d\r\n+OK\r\n:%d\r\n", want, want-1))
		_, err := startSaving(t, vfs.OS{}, dir, logging()...)
		require.ErrorIs(t, err, vfs.ErrLocked)
		stopServer(t, s)
	}
}

func TestAKillLosesNoWriteAndAStopNoneToAPowerCut(t *testing.T) {
	for _, policy := range []string{"everysec", "no", "always"} {
		files, dir := vfstest.New(), t.TempDir()
		s, p := mustStartLogging(t, files, dir, "--appendfsync", policy)
		p.exchange("RPUSH l a b\r\nSET k v EX 100\r\n", ":2\r\n+OK\r\n")
		p.requireSurvives(files.AfterKill(), dir)

		p.exchange("CONFIG SET appendfsync always\r\nLPOP l\r\n", "+OK\r\n"+bulk("a"))
		p.requireSurvives(files.AfterPowerCut(0), dir)

		p.exchange("CONFIG SET appendfsync "+policy+"\r\nSET last 1\r\nSHUTDOWN\r\n", "+OK\r\n+OK\r\n")
		<-s.Done()
		_, p = mustStartLogging(t, files.AfterPowerCut(0), dir)
		p.exchange("DBSIZE\r\n", ":3\r\n")
	}
}

func TestACrashAtAnyStepOfLoggingLosesNoAcknowledgedWrite(t *testing.T) {
	dir, start := t.TempDir(), vfstest.New()
	s, p := mustStartSaving(t, start, dir)
	p.exchange("SET n 100\r\n", "+OK\r\n")
	stopServer(t, s)

	for step, crashed := 1, true; crashed; step++ {
		files, acknowledged := start.AfterKill(), 100
		files.CrashAt(step)
		if s, err := startSaving(t, files, dir, logging("--appendfsync", "always")...); err == nil {
			p := dial(t, s)
			for _, before := range []string{"PING", "BGREWRITEAOF", "DEBUG LOADAOF"} {
				p.ask(before)
				reply := p.ask("INCR n")
				if reply[0] != ':' {
					break
				}
				acknowledged++
				require.Equal(t, ":"+strconv.Itoa(acknowledged), reply)
			}
			require.NoError(t, s.StopWithoutSaving(t.Context()))
		}
		crashed = files.Crashed()

		for _, after := range []*vfstest.FS{files.AfterKill(), files.AfterPowerCut(0), files.AfterPowerCut(uint64(step))} {
			s, p := mustStartLogging(t, after, dir)
			require.Contains(t, []string{fmt.Sprint(":", acknowledged), fmt.Sprint(":", acknowledged+1)}, p.ask("INCRBY n 0"), "step %d", step)
			stopServer(t, s)
		}
	}
}

func TestSwitchingTheAOFOnAndOff(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir)
	p.exchange("INCR n\r\nCONFIG SET appendonly no\r\nINCR n\r\n", ":1\r\n+OK\r\n:2\r\n")
	require.Zero(t, p.info("aof_enabled"))
	crashWhileSwitchingOn := func(want string) {
		release := holdWrites(t, files, "base.rdb.tmp")
		defer release()
		dial(t, s).send(switchOn)
		p.awaitInfo("blocked_clients", 1)
		p.ask("INCR n")
		require.Equal(t, 1, p.info("aof_rewrite_in_progress"))
		_, next := mustStartLogging(t, files.AfterKill(), dir)
		next.exchange("GET n\r\n", bulk(want))
	}

	crashWhileSwitchingOn("1") // The old AOF is all there is.
	p.awaitRewrite()
	p.requireSurvives(files.AfterKill(), dir)

	p.exchange("CONFIG SET appendonly no\r\nINCR n\r\nSAVE\r\n", "+OK\r\n:4\r\n+OK\r\n")
	crashWhileSwitchingOn("4") // The dump is newer.

	p.exchange("CONFIG SET appendonly no\r\nCONFIG SET appendonly yes\r\nINCR n\r\nSHUTDOWN\r\n", "+OK\r\n+OK\r\n:6\r\n")
	<-s.Done()
	_, p = mustStartLogging(t, files.AfterPowerCut(0), dir)
	p.exchange("GET n\r\n", bulk("6"))
}

func TestADumpThatEndedLaterButBeganEarlierDoesNotOutdateTheAOF(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir)
	release := holdWrites(t, files, "dump.rdb.tmp")
	p.ask("BGSAVE")
	p.exchange("INCR n\r\nCONFIG SET appendonly no\r\n", ":1\r\n+OK\r\n")
	release()
	p.awaitInfo("rdb_bgsave_in_progress", 0)

	defer holdWrites(t, files, "base.rdb.tmp")()
	dial(t, s).send(switchOn)
	p.awaitInfo("blocked_clients", 1)
	p.requireSurvives(files.AfterKill(), dir)
}

func TestAnAOFThatIsSwitchedOffIsLeftAloneWithAWarning(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartLogging(t, files, dir)
	p.exchange("SET k v\r\n", "+OK\r\n")
	stopServer(t, s)

	var log strings.Builder
	s, err := server.Start(t.Context(), server.Options{
		Args:      []string{"--dir", dir},
		Listeners: []net.Listener{listenOnLoopback(t)},
		Logger:    slog.New(slog.NewTextHandler(&log, nil)),
	}.WithFiles(files))
	require.NoError(t, err)
	dial(t, s).exchange("DBSIZE\r\n", ":0\r\n")
	stopServer(t, s)
	require.Contains(t, log.String(), "Ignoring the AOF")

	_, p = mustStartLogging(t, files, dir)
	p.exchange("GET k\r\n", bulk("v"))
}

func TestSwitchingOnFailsIfTheFolderCannotBeMade(t *testing.T) {
	files := vfstest.New()
	_, p := mustStartLogging(t, files, t.TempDir(), "--appendonly", "no")
	files.FailAt(1)
	p.expectError("CONFIG SET appendonly yes\r\n", "ERR CONFIG SET failed")
	p.exchange("CONFIG GET appendonly\r\nSET k v\r\n", request("appendonly", "no")+"+OK\r\n")
}

func TestSavesAndRewritesTakeTurns(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartLogging(t, files, dir)
	release := holdWrites(t, files, "dump.rdb.tmp")
	p.exchange("BGSAVE\r\nBGREWRITEAOF\r\nINCR n\r\n", "+Background saving started\r\n"+rewriteScheduled+":1\r\n")
	require.Equal(t, 1, p.info("aof_rewrite_scheduled"))
	release()
	p.awaitRewrite()
	require.Equal(t, 2, p.info("aof_rewrites"))

	release = holdWrites(t, files, "base.rdb.tmp")
	p.exchange("BGREWRITEAOF\r\nBGSAVE SCHEDULE\r\nINCR n\r\n", rewriteStarted+"+Background saving scheduled\r\n:2\r\n")
	p.expectError("BGREWRITEAOF\r\n", "ERR Background append only file rewriting already in progress")
	p.requireSurvives(files.AfterKill(), dir)
	release()
	p.awaitInfo("rdb_changes_since_last_save", 0)
	p.requireSurvives(files.AfterKill(), dir)
}

func TestARewriteWhileTheAOFIsOffLogsNothingMore(t *testing.T) {
	_, p := mustStartLogging(t, vfstest.New(), t.TempDir(), "--appendonly", "no")
	p.expectError("DEBUG LOADAOF\r\n", "ERR there is no AOF")
	p.exchange("INCR n\r\nBGREWRITEAOF\r\nINCR n\r\nDEBUG LOADAOF\r\nGET n\r\n", ":1\r\n"+rewriteStarted+":2\r\n+OK\r\n"+bulk("1"))
}

func TestTheAOFFollowsAReloadedDump(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartLogging(t, files, dir)
	p.exchange("INCR n\r\nSAVE\r\nINCR n\r\nDEBUG RELOAD NOSAVE\r\nINCR n\r\n", ":1\r\n+OK\r\n:2\r\n+OK\r\n:2\r\n")
	p.requireSurvives(files.AfterKill(), dir)
}

func TestAGrowingAOFIsRewrittenUnderWrites(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartLogging(t, files, dir, "--auto-aof-rewrite-min-size", "20kb")
	for n := 1; p.info("aof_rewrites") < 5; n++ {
		p.exchange(fmt.Sprintf("RPUSH l %d\r\nSET k %0500d\r\n", n, n), fmt.Sprintf(":%d\r\n+OK\r\n", n))
	}
	p.requireSurvives(files.AfterKill(), dir)
	p.exchange("CONFIG SET auto-aof-rewrite-percentage 0\r\n", "+OK\r\n")
	p.awaitRewrite()

	left := files.Files()
	require.Len(t, left, 3, slices.Collect(maps.Keys(left)))
	size := 0
	for path, contents := range left {
		if filepath.Ext(path) != ".manifest" {
			size += len(contents)
		}
	}
	require.Equal(t, size, p.info("aof_current_size"))
}

func TestAFailingAOFRefusesWritesUntilItRecovers(t *testing.T) {
	faults := map[string]func(*vfstest.FS){
		"full disk": func(files *vfstest.FS) { files.SetCapacity(0) },
		"failed sync": func(files *vfstest.FS) {
			files.SetHook(func(op vfstest.Op, _ string) error {
				return map[vfstest.Op]error{vfstest.Sync: vfstest.ErrIO}[op]
			})
		},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files, dir := vfstest.New(), t.TempDir()
			s, p := mustStartLogging(t, files, dir, "--appendfsync", "always")
			p.exchange("SET k v\r\n", "+OK\r\n")
			fault(files)
			dial(t, s).expectError("SET unlucky 1\r\n", "MISCONF Errors writing to the AOF file")
			p.expectError("SET k other\r\n", "MISCONF Errors writing to the AOF file")
			p.exchange("GET k\r\n", bulk("v"))

			files.SetCapacity(math.MaxInt64)
			files.SetHook(nil)
			eventually(t, "writes work again", func() bool { return p.ask("SET k other") == "+OK" })
			p.requireSurvives(files.AfterPowerCut(0), dir)
		})
	}
}

func TestATornEndIsCutAndOtherDamageLeftAlone(t *testing.T) {
	dir, good := t.TempDir(), request("INCR", "n")
	path := filepath.Join(dir, "appendonly.aof")
	holding := func(contents string) *vfstest.FS {
		files := vfstest.New()
		files.Put(path, []byte(contents))
		return files
	}
	for _, torn := range []string{good[:9], request("MULTI") + good} {
		files := holding(good + torn)
		_, err := startSaving(t, files, dir, logging("--aof-load-truncated", "no")...)
		require.ErrorContains(t, err, "the file ends")
		_, p := mustStartLogging(t, files, dir)
		p.exchange("INCR n\r\n", ":2\r\n")
		p.requireSurvives(files.AfterKill(), dir)
	}
	for bad, cause := range map[string]string{"garbage": "expected a command", request("VADD", "v"): "unknown command 'VADD'"} {
		files := holding(good + bad + good)
		_, err := startSaving(t, files, dir, logging()...)
		require.ErrorContains(t, err, fmt.Sprintf("%s: offset %d", path, len(good)))
		require.ErrorContains(t, err, cause)
		require.Zero(t, files.Steps())

		_, p := mustStartLogging(t, files, dir, "--appendonly", "no")
		p.exchange("SET kept 1\r\n", "+OK\r\n")
		p.expectError("DEBUG LOADAOF\r\n", "ERR cannot load")
		p.exchange("KEYS *\r\n", request("kept"))
	}
}

// meteredFiles gives a reader each piece of a file only when it is let.
type meteredFiles struct {
	*vfstest.FS
	let chan struct{}
}

type meteredFile struct {
	vfs.File
	let chan struct{}
}

func (s meteredFiles) Open(path string) (vfs.File, error) {
	file, err := s.FS.Open(path)
	return meteredFile{file, s.let}, err
}

func (s meteredFile) Read(p []byte) (int, error) {
	<-s.let
	return s.File.Read(p)
}

func TestALongReplayAnswersLoadingAndExpiresNothing(t *testing.T) {
	files, dir := meteredFiles{vfstest.New(), make(chan struct{})}, t.TempDir()
	log := request("SET", "k", "v", "PXAT", "1") + strings.Repeat(request("INCR", "n"), 20_000) + request("PERSIST", "k")
	files.Put(filepath.Join(dir, "appendonly.aof"), []byte(log))
	listener, started := listenOnLoopback(t), make(chan *server.Server)
	go func() {
		s, _ := server.Start(t.Context(), server.Options{Args: logging("--dir", dir), Listeners: []net.Listener{listener}}.WithFiles(files))
		started <- s
	}()
	socket, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	p := newPeer(t, socket)

	files.let <- struct{}{}
	eventually(t, "there is progress", func() bool { return p.info("loading_loaded_bytes") > 0 })
	require.Equal(t, len(log), p.info("loading_total_bytes"))
	p.expectError("GET n\r\n", "LOADING")
	time.Sleep(20 * time.Millisecond) // Several sweeps' time.
	close(files.let)

	s := <-started
	require.NotNil(t, s)
	p.exchange("GET n\r\nGET k\r\n", bulk("20000")+bulk("v"))
	stopServer(t, s)
}
