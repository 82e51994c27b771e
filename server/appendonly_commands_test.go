package server_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

func TestABaseOfCommandsKeepsEveryType(t *testing.T) {
	dir := t.TempDir()
	files := fixtureIn(t, dir, filepath.Join("..", "persist", "rdb", "testdata", "redis-8.8"))
	s, p := mustStartLogging(t, files, dir, "--aof-use-rdb-preamble", "no")
	for _, command := range []string{
		"BF.RESERVE bloom 0.001 2", "BF.MADD bloom a b c d e f g", "BF.RESERVE large-bloom 0.01 300000 NONSCALING", "BF.ADD large-bloom a",
		"SETRANGE large-string 300000 x", "ZADD scores -inf a inf b 0.1 c 1e-300 d",
		"XGROUP CREATE never-added g $ MKSTREAM", "XADD emptied MAXLEN 0 5-5 f v",
		"XADD trimmed 1 f v", "XADD trimmed 2 f v", "XGROUP CREATE trimmed g 0", "XREADGROUP GROUP g c STREAMS trimmed >", "XTRIM trimmed MAXLEN 1",
		"PEXPIRE trimmed 9999999",
		"XADD read 1 f v", "XADD read 2 f v", "XGROUP CREATE read g 0", "XREADGROUP GROUP g c COUNT 1 STREAMS read >", "XDEL read 2",
		"RPUSH large-list" + strings.Repeat(" "+strings.Repeat("x", 200), 1000), "BGREWRITEAOF",
	} {
		require.NotRegexp(t, "^-", p.words(strings.Fields(command)...)[0], command)
	}
	p.awaitRewrite()
	base := string(files.Files()[filepath.Join(dir, "appendonlydir", "appendonly.aof.2.base.aof")])
	require.Contains(t, base, "RESTORE\r\n"+bulk("trimmed"), "no command makes an entry pending that is gone")
	require.Contains(t, base, "XCLAIM\r\n"+bulk("read"))

	ignored := regexp.MustCompile(`(radix-tree-\w+|seen-time|active-time) \S+`)
	want := p.describeAll(ignored)
	require.NoError(t, s.Check())
	s, p = mustStartLogging(t, files.AfterKill(), dir)
	require.Equal(t, want, p.describeAll(ignored))
	require.NoError(t, s.Check())
}

func TestAnEmptyBaseOfCommandsLoads(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartLogging(t, files, dir, "--aof-use-rdb-preamble", "no")
	p.exchange("INCR n\r\n", ":1\r\n")
	require.Contains(t, slices.Collect(maps.Keys(files.Files())), filepath.Join(dir, "appendonlydir", "appendonly.aof.1.base.aof"))
	requireCount(t, files.AfterKill(), dir, "1")
}

func TestARestoredHashWithDeadlinesIsLoggedAsCommands(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartLogging(t, files, dir)
	p.exchange("HSET h a 1 b 2\r\nHEXPIRE h 9999 FIELDS 1 a\r\nSET copy string\r\n", ":2\r\n*1\r\n:1\r\n+OK\r\n")
	p.exchange(request("RESTORE", "copy", "9999999", p.words("DUMP", "h")[0], "REPLACE"), "+OK\r\n")
	require.NotContains(t, string(files.Files()[filepath.Join(dir, "appendonlydir", "appendonly.aof.1.incr.aof")]), "RESTORE")

	nothing := regexp.MustCompile(`^$`)
	_, next := mustStartLogging(t, files.AfterKill(), dir)
	require.Equal(t, p.describeAll(nothing), next.describeAll(nothing))
}
