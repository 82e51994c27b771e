package server_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

// session runs a server until it has answered some commands, and returns the files that a kill then leaves.
func session(t *testing.T, files *vfstest.FS, dir, appendOnly string, commands ...string) *vfstest.FS {
	t.Helper()
	s, p := mustStartLogging(t, files, dir, "--appendonly", appendOnly)
	for _, command := range commands {
		require.NotEqual(t, byte('-'), p.ask(command)[0], command)
		p.awaitRewrite()
	}
	after := files.AfterKill()
	stopServer(t, s)
	return after
}

func requireCount(t *testing.T, files *vfstest.FS, dir string, want string) {
	t.Helper()
	s, p := mustStartLogging(t, files, dir)
	p.exchange("GET n\r\n", bulk(want))
	stopServer(t, s)
}

func TestAStartLoadsWhicheverOfDumpAndAOFHoldsTheOther(t *testing.T) {
	const incr, off = "INCR n", "CONFIG SET appendonly no"
	for name, c := range map[string]struct {
		sessions [][]string // appendonly, then commands
		want     string
	}{
		"saved after switching off":  {[][]string{{"yes", incr, off, incr, "SAVE"}}, "2"},
		"saved before switching off": {[][]string{{"yes", incr, "SAVE", incr, off, incr}}, "2"},
		"switched on again":          {[][]string{{"yes", off, incr, "SAVE", "CONFIG SET appendonly yes", incr}}, "2"},
		"rewritten while off":        {[][]string{{"no", incr, "BGREWRITEAOF", incr, "SAVE"}}, "2"},
		"rewritten after the save":   {[][]string{{"yes", off, incr, "SAVE", incr, "BGREWRITEAOF"}}, "2"},
		"off for several runs":       {[][]string{{"yes", incr, off, "SAVE"}, {"no", incr, "SAVE"}, {"no", incr, "SAVE"}}, "3"},
		"switched off by a restart":  {[][]string{{"yes", incr, "SAVE"}, {"no", incr, "SAVE"}}, "2"},
		"logging has gone on":        {[][]string{{"yes", off, incr, "SAVE"}, {"yes", incr}, {"yes", incr}}, "3"},
		"the dump missed writes":     {[][]string{{"yes", incr, "SAVE", incr, incr}, {"no", incr, "SAVE"}}, "3"},
	} {
		t.Run(name, func(t *testing.T) {
			files, dir := vfstest.New(), t.TempDir()
			for _, s := range c.sessions {
				files = session(t, files, dir, s[0], s[1:]...)
			}
			requireCount(t, files, dir, c.want)
		})
	}
}

func TestACrashWhileReplacingAnOutdatedAOFLosesNothing(t *testing.T) {
	dir := t.TempDir()
	start := session(t, vfstest.New(), dir, "yes", "INCR n", "CONFIG SET appendonly no", "INCR n", "SAVE")
	for step, crashed := 1, true; crashed; step++ {
		files := start.AfterKill()
		files.CrashAt(step)
		if s, err := startSaving(t, files, dir, logging()...); err == nil {
			require.NoError(t, s.StopWithoutSaving(t.Context()))
		}
		crashed = files.Crashed()
		requireCount(t, files.AfterKill(), dir, "2")
		requireCount(t, files.AfterPowerCut(uint64(step)), dir, "2")
	}
}

func TestADumpThatIgnoredTheAOFIsKeptOnce(t *testing.T) {
	dir := t.TempDir()
	files := session(t, vfstest.New(), dir, "yes", "INCR n")
	files = session(t, files, dir, "no", "SET other 1", "SAVE")
	want := files.Files()[filepath.Join(dir, "dump.rdb")]
	files = session(t, files, dir, "yes")
	files = session(t, files, dir, "yes", "INCR n", "SAVE")
	requireCount(t, files, dir, "2")

	var kept [][]byte
	for path, contents := range files.Files() {
		if strings.Contains(path, "dump.rdb.kept-") {
			kept = append(kept, contents)
		}
	}
	require.Len(t, kept, 1)
	require.EqualValues(t, want, kept[0])
}

func TestTheAOFWinsAgainOnceAnotherServerHasAddedToIt(t *testing.T) {
	dir := t.TempDir()
	files := session(t, vfstest.New(), dir, "yes", "INCR n", "CONFIG SET appendonly no", "INCR n", "SAVE")
	path := filepath.Join(dir, "appendonlydir", "appendonly.aof.1.incr.aof")
	files.Put(path, append(files.Files()[path], request("INCRBY", "n", "10")...))
	requireCount(t, files, dir, "11")
}

// keptAOFs returns the names of the folders that AOFs have been set aside in.
func keptAOFs(files *vfstest.FS) (names []string) {
	for path := range files.Files() {
		if name := filepath.Base(filepath.Dir(path)); strings.Contains(name, ".kept-") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func TestAnAOFThatWasIgnoredSurvivesItsReplacementAndAnyCrashInIt(t *testing.T) {
	dir := t.TempDir()
	start := session(t, vfstest.New(), dir, "yes", "CONFIG SET appendfsync always", "INCR n", "BGREWRITEAOF", "INCR n")
	count := func(files *vfstest.FS, flags ...string) string {
		s, p := mustStartLogging(t, files.AfterKill(), dir, flags...)
		defer stopServer(t, s)
		return p.ask("INCRBY n 0")
	}
	for step, crashed := 1, true; crashed; step++ {
		files := start.AfterKill()
		s, p := mustStartLogging(t, files, dir, "--appendonly", "no")
		files.CrashAt(step)
		p.exchange("MULTI\r\nCONFIG SET appendonly yes\r\n", "+OK\r\n+QUEUED\r\n")
		p.ask("EXEC")
		crashed = files.Crashed()
		require.NoError(t, s.StopWithoutSaving(t.Context()))

		after := files.AfterPowerCut(uint64(step))
		if replaced := count(after) != ":2"; replaced || !crashed {
			require.True(t, replaced)
			require.Len(t, keptAOFs(after), 1, "step %d", step)
			require.Equal(t, ":2", count(after, "--appenddirname", keptAOFs(after)[0]), "step %d", step)
		}
	}
}

func TestOnlyAnAOFThatWasNotLoadedIsKept(t *testing.T) {
	const on, off = "CONFIG SET appendonly yes", "CONFIG SET appendonly no"
	dir := t.TempDir()
	files := session(t, vfstest.New(), dir, "no", on, "INCR n", off, on, "SAVE", "INCR n", "DEBUG RELOAD NOSAVE", "SAVE")
	files = session(t, files, dir, "no", "BGREWRITEAOF", on, "INCR n")
	require.Empty(t, keptAOFs(files))
	require.Len(t, keptAOFs(session(t, files.AfterKill(), dir, "no", "BGREWRITEAOF", on)), 1)

	files.Put(filepath.Join(dir, "appendonlydir", "appendonly.aof.manifest"), []byte("damaged"))
	require.Len(t, keptAOFs(session(t, files, dir, "no", on)), 1)
}
