package server_test

import (
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/engine"
	"miniredisd/internal/vfs"
	"miniredisd/internal/vfs/vfstest"
	"miniredisd/server"
)

// A mine is a bug in the middle of a commit: it faults on one kind of change to the key "mine".
type mine engine.Event

func (m mine) KeyChanged(_ int, name []byte, event engine.Event) {
	if string(name) == "mine" && event == engine.Event(m) {
		var none map[string]int
		none["mine"]++ //nolint:staticcheck // This is the fault.
	}
}

// startMined returns a server with save points, and its log, which may be read once it is done.
func startMined(t *testing.T, options server.Options, dir string, flags ...string) (*server.Server, *strings.Builder) {
	log := new(strings.Builder)
	options.Args = append([]string{"--dir", dir, "--enable-debug-command", "yes"}, flags...)
	options.Listeners, options.Logger = []net.Listener{listenOnLoopback(t)}, slog.New(slog.NewTextHandler(log, nil))
	s, err := server.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.StopWithoutSaving(t.Context()); <-s.Done() })
	s.Observe(mine("set"))
	s.Observe(mine("expired"))
	return s, log
}

func TestAPanicStopsTheServerAndSparesTheFiles(t *testing.T) {
	const half, boom = "redis.call('INCR','a') redis.call('INCR','b') ", "redis.call('SET','mine','s3cret')"
	// It overruns, so that half of it has been written to the file by the time that it panics.
	const slow = "for i = 1, 1e6 do end "
	for name, c := range map[string]struct{ input, in, at string }{
		"command":      {"DEBUG PANIC\r\n", "the command debug", "control.go"},
		"commit":       {"SET mine s3cret\r\nINCR a\r\n", "the command set", "panic_test.go"},
		"half an MSET": {"MSET a s3cret mine s3cret\r\n", "the command mset", "panic_test.go"},
		"transaction":  {"MULTI\r\nINCR a\r\nINCR b\r\nDEBUG PANIC\r\nEXEC\r\n", "the command debug", "control.go"},
		"script":       {request("EVAL", half+boom, "0"), "the command set", "panic_test.go"},
		"pcall":        {request("EVAL", half+"pcall(pcall, function() "+boom+" end)", "0"), "the command set", "panic_test.go"},
		"coroutine":    {request("EVAL", half+"coroutine.resume(coroutine.create(function() "+boom+" end))", "0"), "the command set", "panic_test.go"},
		"slow script":  {request("EVAL", half+slow+boom, "0"), "the command set", "panic_test.go"},
		"background":   {"RPUSH mine s3cret\r\nPEXPIRE mine 2\r\n", "background work", "panic_test.go"},
	} {
		t.Run(name, func(t *testing.T) {
			onBothTransports(t, func(t *testing.T, options server.Options) {
				dir := t.TempDir()
				s, log := startMined(t, options, dir, "--appendonly", "yes", "--hz", "500", "--busy-reply-threshold", "1")
				p, idle := dial(t, s), dial(t, s)
				p.exchange("SET a 1\r\nSAVE\r\nINCR a\r\n", "+OK\r\n+OK\r\n:2\r\n")
				dump := readFile(t, dir, "dump.rdb")
				idle.ping()

				p.send(c.input)
				p.expectCutOff()
				idle.expectCutOff()
				err := s.Stop(t.Context())
				require.ErrorContains(t, err, "panic in "+c.in+":")
				require.ErrorContains(t, err, c.at)
				require.Equal(t, err, s.Err())
				require.Regexp(t, `level=ERROR .*`+c.in+`.* stack=.*`+c.at+`.* < engine\.\(\*`, log.String())
				require.NotContains(t, log.String(), "s3cret")

				require.Equal(t, dump, readFile(t, dir, "dump.rdb"))
				_, next := mustStartLogging(t, vfs.OS{}, dir, "--aof-load-truncated", "no")
				next.exchange("GET a\r\nEXISTS b\r\n", bulk("2")+":0\r\n")
			})
		})
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return contents
}

func TestAPanicDropsTheRunningSnapshot(t *testing.T) {
	for _, start := range []string{"BGSAVE", "BGREWRITEAOF"} {
		t.Run(start, func(t *testing.T) {
			dir := t.TempDir()
			s, _ := startMined(t, server.Options{}, dir, "--appendonly", "yes")
			p := dial(t, s)
			p.exchange("SET a 1\r\nSAVE\r\nINCR a\r\nDEBUG PAUSE-CRON 1\r\n", "+OK\r\n+OK\r\n:2\r\n+OK\r\n")
			dump := readFile(t, dir, "dump.rdb")
			require.Contains(t, p.ask(start), "started")
			p.exchange("INCR a\r\n", ":3\r\n")
			p.send("DEBUG PANIC\r\n")
			<-s.Done()

			require.Equal(t, dump, readFile(t, dir, "dump.rdb"))
			require.NoFileExists(t, filepath.Join(dir, "dump.rdb"+vfs.DraftSuffix))
			require.Contains(t, string(readFile(t, dir, "appendonlydir", "appendonly.aof.manifest")), ".1.base.rdb")
			_, next := mustStartLogging(t, vfs.OS{}, dir)
			next.exchange("GET a\r\n", bulk("3"))
		})
	}
}

func TestAPanicWhileFlushingAcknowledgesNothing(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		files, armed := vfstest.New(), new(atomic.Bool)
		s, _ := startMined(t, options.WithFiles(panickyFiles{files, armed}), t.TempDir(), "--appendonly", "yes")
		p := dial(t, s)
		p.ping()
		armed.Store(true)
		p.send("SET a 1\r\n")
		reply, _ := p.in.ReadString('\n') // It may be cut off.
		require.NotContains(t, reply, "+OK")
		<-s.Done()
		require.ErrorContains(t, s.Err(), "a bug in the files")
	})
}

func TestAPanicWhileLoadingFailsTheStart(t *testing.T) {
	armed := new(atomic.Bool)
	armed.Store(true)
	_, err := startSaving(t, panickyFiles{vfstest.New(), armed}, t.TempDir())
	require.ErrorContains(t, err, "a bug in the files")
}

// panickyFiles panic, once armed, on opening a file to read it and on writing to one.
type panickyFiles struct {
	vfs.FS
	armed *atomic.Bool
}

type panickyFile struct {
	vfs.File
	files panickyFiles
}

func (f panickyFiles) trip() {
	if f.armed.Load() {
		panic("a bug in the files")
	}
}

func (f panickyFiles) Open(path string) (vfs.File, error) {
	f.trip()
	return f.FS.Open(path)
}

func (f panickyFiles) Create(path string) (vfs.File, error) {
	file, err := f.FS.Create(path)
	return panickyFile{file, f}, err
}

func (f panickyFile) Write(b []byte) (int, error) {
	f.files.trip()
	return f.File.Write(b)
}
