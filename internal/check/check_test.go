package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/check"
	"miniredisd/internal/vfs"
)

const (
	fixtures = "../../persist/rdb/testdata/"
	setA     = "*3\r\n$3\r\nSET\r\n$1\r\na\r\n$1\r\n1\r\n"
	setB     = "*3\r\n$3\r\nSET\r\n$1\r\nb\r\n$1\r\n2\r\n"
	manifest = "file a.aof.1.base.rdb seq 1 type b\nfile a.aof.1.incr.aof seq 1 type i\n"
)

func run(args ...string) (string, error) {
	var out strings.Builder
	err := check.Run(args, &out)
	return out.String(), err
}

func read(t *testing.T, path string) string {
	b, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(b)
}

func write(t *testing.T, dir, name, contents string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
	return path
}

// newFolder returns an AOF's folder, and the path of its commands.
func newFolder(t *testing.T, commands string) (dir, tail string) {
	dir = t.TempDir()
	write(t, dir, "a.aof.manifest", manifest)
	write(t, dir, "a.aof.1.base.rdb", read(t, fixtures+"redis-8.8/dump-cluster.rdb"))
	return dir, write(t, dir, "a.aof.1.incr.aof", commands)
}

func TestSummarisesAnRDB(t *testing.T) {
	out, err := run(fixtures + "miniredisd/version-12.rdb")
	require.NoError(t, err)
	require.Contains(t, out, "RDB version 12, with a correct checksum\nIt is sound.")
	require.Regexp(t, `\n15 +1 +1 +0\n`, out)
	require.Regexp(t, `\nzset +3 `, out)
	require.Regexp(t, `key\n\w+ +0 +\d+ +\d{5} +"`, out)
}

func TestCountsFunctions(t *testing.T) {
	out, err := run(fixtures + "redis-8.8/dump.rdb")
	require.NoError(t, err)
	require.Contains(t, out, "libraries: 1, functions: 1\n")
}

func TestLocatesDamageInAnRDB(t *testing.T) {
	cut := read(t, fixtures+"miniredisd/version-12.rdb")[:9000]
	for _, name := range []string{"dump.rdb", "backup"} {
		path := write(t, t.TempDir(), name, cut)
		_, err := run(path, "--fix")
		require.ErrorContains(t, err, path+": offset 9000")
		require.Equal(t, cut, read(t, path))
	}
	_, err := run(fixtures + "redis-8.8-extras/array.rdb")
	require.ErrorContains(t, err, "cannot hold an array")
}

func TestReplaysAnAOF(t *testing.T) {
	dir, tail := newFolder(t, setA+setB)
	for path, keys := range map[string]string{dir: "4", filepath.Join(dir, "a.aof.manifest"): "4", tail: "2"} {
		out, err := run(path)
		require.NoError(t, err)
		require.Contains(t, out, "It is sound. Commands: 2.")
		require.Regexp(t, `\nstring +`+keys+` `, out)
	}
}

func TestFixCutsAndKeepsTheOriginal(t *testing.T) {
	const damaged = setA + "garbage\r\n" + setB
	dir, tail := newFolder(t, damaged)
	_, err := run(dir)
	require.ErrorContains(t, err, tail+": offset 27")
	require.Equal(t, damaged, read(t, tail))

	_, err = run(tail, "--fix")
	require.ErrorContains(t, err, "one of several files")

	out, err := run("--fix", dir)
	require.NoError(t, err)
	require.Equal(t, setA, read(t, tail))
	_, kept, _ := strings.Cut(out, "An original is kept as ")
	kept, _, _ = strings.Cut(kept, "\n")
	require.Equal(t, damaged, read(t, kept))
	_, err = run(dir)
	require.NoError(t, err)
}

func TestFixSparesWhatAnotherServerCouldRun(t *testing.T) {
	const commands = "*1\r\n$6\r\nARMSET\r\n" + setA
	dir, tail := newFolder(t, commands)
	_, err := run(dir, "--fix")
	require.ErrorContains(t, err, "offset 0: ERR unknown command 'ARMSET'")
	require.Equal(t, commands, read(t, tail))
}

func TestFixSparesARunningServer(t *testing.T) {
	dir, _ := newFolder(t, setA+"*3\r\n")
	claim, err := vfs.OS{}.Lock(dir + ".a.aof")
	require.NoError(t, err)
	_, err = run(dir, "--fix")
	require.ErrorIs(t, err, vfs.ErrLocked)
	require.NoError(t, claim.Close())
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"usage:":            {"--fix"},
		"missing.rdb":       {"missing.rdb"},
		"holds 0 manifests": {t.TempDir()},
		"not an RDB file":   {write(t, t.TempDir(), "dump.rdb", "a shopping list")},
	} {
		_, err := run(args...)
		require.ErrorContains(t, err, want)
	}
}
