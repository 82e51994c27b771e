package server_test

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
	"miniredisd/internal/vfs/vfstest"
	"miniredisd/server"
)

// startSaving starts a server with Redis's save points. The test must stop it.
func startSaving(t *testing.T, files vfs.FS, dir string, flags ...string) (*server.Server, error) {
	t.Helper()
	s, err := server.Start(t.Context(), server.Options{
		Args:      append([]string{"--dir", dir, "--enable-debug-command", "yes"}, flags...),
		Listeners: []net.Listener{listenOnLoopback(t)},
	}.WithFiles(files))
	if err == nil {
		t.Cleanup(func() { _ = s.StopWithoutSaving(t.Context()); <-s.Done() })
	}
	return s, err
}

func mustStartSaving(t *testing.T, files vfs.FS, dir string, flags ...string) (*server.Server, *peer) {
	t.Helper()
	s, err := startSaving(t, files, dir, flags...)
	require.NoError(t, err)
	return s, dial(t, s)
}

func (p *peer) expectError(input, prefix string) {
	p.t.Helper()
	p.send(input)
	reply := p.line()
	require.True(p.t, strings.HasPrefix(reply, "-"+prefix), "%s gave %s", input, reply)
}

func TestStoppingSavesAndStartingLoads(t *testing.T) {
	dir := t.TempDir()
	s, p := mustStartSaving(t, vfs.OS{}, dir)
	p.exchange("SET a 1\r\n", "+OK\r\n")
	stopServer(t, s)

	s, p = mustStartSaving(t, vfs.OS{}, dir)
	p.exchange("INCR a\r\nSHUTDOWN\r\n", ":2\r\n")
	<-s.Done()

	s, p = mustStartSaving(t, vfs.OS{}, dir)
	p.exchange("INCR a\r\nSHUTDOWN NOSAVE\r\n", ":3\r\n")
	<-s.Done()

	_, p = mustStartSaving(t, vfs.OS{}, dir, "--save", "")
	p.exchange("GET a\r\n", bulk("2"))
	require.Equal(t, 1, p.info("rdb_last_load_keys_loaded"))
}

func TestASavePointSavesByItself(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartSaving(t, files, dir, "--save", "1", "2", "--save", "900 1")
	p.exchange("CONFIG GET save\r\n", request("save", "1 2 900 1"))
	p.exchange("SET a 1\r\nSET b 2\r\n", "+OK\r\n+OK\r\n")
	p.awaitInfo("rdb_changes_since_last_save", 0)

	_, p = mustStartSaving(t, files.AfterPowerCut(0), dir)
	p.exchange("DBSIZE\r\n", ":2\r\n")
}

func TestFlushAllEmptiesTheDumpEvenDuringASave(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartSaving(t, files, dir)
	p.exchange("DEBUG POPULATE 3000\r\nSAVE\r\nBGSAVE\r\nFLUSHALL\r\n", "+OK\r\n+OK\r\n+Background saving started\r\n+OK\r\n")

	_, p = mustStartSaving(t, files.AfterPowerCut(0), dir)
	p.exchange("DBSIZE\r\n", ":0\r\n")
}

func TestACrashAtAnyStepOfASaveLeavesAWholeDump(t *testing.T) {
	dir := t.TempDir()
	for step, saved := 1, false; !saved; step++ {
		files := vfstest.New()
		_, p := mustStartSaving(t, files, dir, "--rdbcompression", "no")
		p.exchange("SET old 1\r\nSAVE\r\nDEBUG POPULATE 200 key 1000\r\n", "+OK\r\n+OK\r\n+OK\r\n")
		files.CrashAt(step)
		p.send("SAVE\r\n")
		saved = p.line() == "+OK"

		for _, after := range []*vfstest.FS{files.AfterKill(), files.AfterPowerCut(0), files.AfterPowerCut(uint64(step))} {
			_, p := mustStartSaving(t, after, dir)
			p.send("DBSIZE\r\n")
			keys, err := strconv.Atoi(p.line()[1:])
			require.NoError(t, err)
			require.True(t, keys == 201 || keys == 1 && !saved, "step %d left %d keys", step, keys)
		}
	}
}

func TestAFullDiskRefusesWritesAndStoppingUntilThereIsRoom(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartSaving(t, files, dir)
	files.SetCapacity(20)
	p.exchange("SET k v\r\nBGSAVE\r\n", "+OK\r\n+Background saving started\r\n")
	eventually(t, "PING fails", func() bool { p.send("PING\r\n"); return strings.HasPrefix(p.line(), "-MISCONF") })

	p.expectError("SET k other\r\n", "MISCONF")
	p.exchange("GET k\r\n", bulk("v"))
	p.expectError("SHUTDOWN\r\n", "ERR Errors trying to SHUTDOWN")
	require.ErrorIs(t, s.Stop(t.Context()), vfstest.ErrFull)
	require.Positive(t, p.info("rdb_saves_consecutive_failures"))

	files.SetCapacity(1 << 20)
	eventually(t, "writes work again", func() bool { p.send("SET k other\r\n"); return p.line() == "+OK" })
	require.Zero(t, p.info("rdb_saves_consecutive_failures"))
	require.NoError(t, s.Check())
}

func TestADamagedDumpStopsTheStartAndIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	s, p := mustStartSaving(t, vfs.OS{}, dir)
	p.exchange("SET key value\r\n", "+OK\r\n")
	stopServer(t, s)
	path := filepath.Join(dir, "dump.rdb")
	whole, err := os.ReadFile(path)
	require.NoError(t, err)

	for _, damaged := range []string{"", string(whole[:len(whole)-12]), strings.Replace(string(whole), "value", "vaLue", 1)} {
		require.NoError(t, os.WriteFile(path, []byte(damaged), 0o600))
		_, err = startSaving(t, vfs.OS{}, dir)
		require.ErrorContains(t, err, path)
		left, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, damaged, string(left))
	}
}

func TestASecondServerIsRefusedTheSameDump(t *testing.T) {
	dir := t.TempDir()
	first, _ := mustStartSaving(t, vfs.OS{}, dir)
	_, err := startSaving(t, vfs.OS{}, dir)
	require.ErrorIs(t, err, vfs.ErrLocked)

	_, reader := mustStartSaving(t, vfs.OS{}, dir, "--save", "")
	reader.expectError("SAVE\r\n", "ERR cannot use")
	stopServer(t, first)
	reader.exchange("SAVE\r\n", "+OK\r\n")
}

func TestSavePointsSetLaterClaimTheDump(t *testing.T) {
	dir := t.TempDir()
	_, first := mustStartSaving(t, vfs.OS{}, dir, "--save", "")
	_, second := mustStartSaving(t, vfs.OS{}, dir, "--save", "")
	first.exchange("CONFIG SET save '60 1'\r\n", "+OK\r\n")
	second.expectError("CONFIG SET save '60 1'\r\n", "ERR CONFIG SET failed")
	_, err := startSaving(t, vfs.OS{}, dir)
	require.ErrorIs(t, err, vfs.ErrLocked)
}

// slowFiles holds up the opening of files to read.
type slowFiles struct {
	vfs.FS
	release chan struct{}
}

func (f slowFiles) Open(path string) (vfs.File, error) {
	<-f.release
	return f.FS.Open(path)
}

func TestALoadAnswersLoading(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	s, p := mustStartSaving(t, files, dir)
	p.exchange("SET k v\r\n", "+OK\r\n")
	stopServer(t, s)

	slow, listener := slowFiles{files, make(chan struct{})}, listenOnLoopback(t)
	started := make(chan error)
	go func() {
		var err error
		s, err = server.Start(t.Context(), server.Options{Args: []string{"--dir", dir}, Listeners: []net.Listener{listener}}.WithFiles(slow))
		started <- err
	}()
	socket, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	p = newPeer(t, socket)
	p.expectError("GET k\r\n", "LOADING")
	p.expectError("SAVE\r\n", "LOADING")
	require.Equal(t, 1, p.info("loading"))

	close(slow.release)
	require.NoError(t, <-started)
	p.exchange("GET k\r\n", bulk("v"))
	stopServer(t, s)
}
