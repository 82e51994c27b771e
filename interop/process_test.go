package interop

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const (
	host         = "127.0.0.1"
	patience     = time.Minute // only a failing test waits this long
	pollInterval = 10 * time.Millisecond
	miniredisd   = "../bin/interop/miniredisd"
)

func againstRedis() bool { return os.Getenv("INTEROP_SERVER") == "redis" }

func TestMain(m *testing.M) {
	if !againstRedis() {
		path, err := filepath.Abs(miniredisd)
		if err == nil {
			// It is built as a release is, so the tests of packaging find it all in the build cache.
			build := exec.Command("go", "build", "-C", "..", "-trimpath", "-o", path, "./cmd/miniredisd")
			build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
			err = build.Run()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "building miniredisd:", err)
			os.Exit(1)
		}
	}
	m.Run()
}

// tool returns the path of an outside program, which is installed on first use.
func tool(t *testing.T, name string) string {
	t.Helper()
	find := exec.CommandContext(t.Context(), "../scripts/tool", name)
	find.Stderr = t.Output()
	path, err := find.Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(path))
}

// command prepares a program that is killed when the test ends or patience runs out.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, program, args...)
}

// A server is a running miniredisd or Redis.
type server struct {
	port    string
	process *os.Process
	wait    func() error // waits for the process to end, and says how it did
}

// startServer starts the server under test.
func startServer(t *testing.T) *server {
	t.Helper()
	program := miniredisd
	if againstRedis() {
		program = tool(t, "redis-server")
	}
	s := startLoaded(t, program)
	require.Equal(t, strconv.Itoa(s.process.Pid), s.client(t, 3).InfoMap(t.Context(), "server").Item("Server", "process_id"),
		"another process took port %s", s.port)
	return s
}

// startProgram starts a server that is killed when the test ends. The flags follow the usual
// ones, and so override them. They may start with a .conf file.
func startProgram(t *testing.T, program string, flags ...string) *server {
	t.Helper()
	listener, port := listen(t)
	require.NoError(t, listener.Close())

	var log strings.Builder
	usual := serverFlags(t, port)
	if len(flags) > 0 && filepath.Ext(flags[0]) == ".conf" {
		usual, flags = append([]string{flags[0]}, usual...), flags[1:]
	}
	cmd := exec.CommandContext(t.Context(), program, append(usual, flags...)...)
	cmd.Stdout, cmd.Stderr = &log, &log
	require.NoError(t, cmd.Start())
	s := &server{port: port, process: cmd.Process, wait: sync.OnceValue(cmd.Wait)}
	t.Cleanup(func() {
		if err := s.wait(); t.Failed() {
			t.Logf("%s ended with %v after saying:\n%s", program, err, &log)
		}
	})

	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", s.addr())
		return err == nil && conn.Close() == nil
	}, patience, pollInterval, "%s is not listening", program)
	return s
}

func serverFlags(t *testing.T, port string) []string {
	t.Helper()
	return []string{"--port", port, "--bind", host, "--dir", t.TempDir(), "--save", ""}
}

// listen takes a free port.
func listen(t *testing.T) (listener net.Listener, port string) {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	require.NoError(t, err)
	_, port, err = net.SplitHostPort(listener.Addr().String())
	require.NoError(t, err)
	return listener, port
}

func (s *server) addr() string { return net.JoinHostPort(host, s.port) }

// client returns a go-redis client that speaks the given version of RESP.
func (s *server) client(t *testing.T, protocol int) *redis.Client {
	t.Helper()
	// A retry would hide a dropped connection.
	client := redis.NewClient(&redis.Options{Addr: s.addr(), Protocol: protocol, ReadTimeout: patience, MaxRetries: -1})
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

// toolCommand prepares redis-cli or redis-benchmark to talk to s.
func (s *server) toolCommand(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := command(t, tool(t, name), append([]string{"-h", host, "-p", s.port}, args...)...)
	cmd.Env = []string{"HOME=" + t.TempDir(), "TERM=xterm"} // None of the user's preferences or history.
	return cmd
}

// run runs such a tool, which must succeed without a warning, and returns what it printed.
func (s *server) run(t *testing.T, input, name string, args ...string) string {
	t.Helper()
	var warnings strings.Builder
	cmd := s.toolCommand(t, name, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &warnings
	output, err := cmd.Output()
	require.NoError(t, err, "%s%s", output, &warnings)
	require.Empty(t, warnings.String())
	return string(output)
}
