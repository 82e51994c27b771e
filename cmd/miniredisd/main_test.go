//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const (
	asProgram = "MINIREDISD_TEST_PROGRAM"
	hung      = time.Minute
)

// TestMain lets the tests run their own binary as the program, which saves building that.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

// program prepares a server on a free port. It never inherits the socket of a real systemd.
func program(t *testing.T, dir string, flags ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), hung)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0], append([]string{"--port", "auto", "--bind", "127.0.0.1", "--dir", dir}, flags...)...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "NOTIFY_SOCKET=", "GORACE=atexit_sleep_ms=0")
	return cmd
}

type client struct {
	t *testing.T
	net.Conn
	replies *bufio.Reader
}

func connect(t *testing.T, announced string) client {
	conn, err := net.Dial("tcp", strings.TrimSpace(announced))
	require.NoError(t, err)
	require.NoError(t, conn.SetDeadline(time.Now().Add(hung)))
	t.Cleanup(func() { _ = conn.Close() })
	return client{t, conn, bufio.NewReader(conn)}
}

// ask returns the first line of the reply, or "" if the server hangs up.
func (c client) ask(request string) string {
	_, err := fmt.Fprint(c, request, "\r\n")
	require.NoError(c.t, err)
	line, _ := c.replies.ReadString('\n')
	return strings.TrimSpace(line)
}

// start returns a client of the server, and its standard error, which may be read after Wait.
func start(t *testing.T, cmd *exec.Cmd) (client, *bytes.Buffer) {
	stderr := new(bytes.Buffer)
	cmd.Stderr = stderr
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test has waited, or its end has killed it.
	address, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return connect(t, address), stderr
}

func stop(t *testing.T, cmd *exec.Cmd, signal os.Signal) {
	require.NoError(t, cmd.Process.Signal(signal))
	require.NoError(t, cmd.Wait())
}

func read(t *testing.T, path ...string) string {
	contents, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(contents)
}

func TestAPanicEndsTheProgramWithAFailure(t *testing.T) {
	dir := t.TempDir()
	cmd := program(t, dir, "--enable-debug-command", "yes", "--pidfile", "pid", "--logfile", "log")
	c, stderr := start(t, cmd)
	require.Equal(t, "+OK", c.ask("SET a 1"))
	require.Empty(t, c.ask("DEBUG PANIC"))
	require.EqualError(t, cmd.Wait(), "exit status 1")
	require.Contains(t, stderr.String(), "panic in the command debug")
	require.Contains(t, read(t, dir, "log"), "stack=")
	require.NoFileExists(t, filepath.Join(dir, "dump.rdb"))
	require.NoFileExists(t, filepath.Join(dir, "pid"))
}

func TestTheLogFileIsPrivateAndFollowsRotation(t *testing.T) {
	dir := t.TempDir()
	path, cmd := filepath.Join(dir, "log"), program(t, dir, "--logfile", "log")
	c, stderr := start(t, cmd)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.Rename(path, path+".1"))
	require.Equal(t, "+OK", c.ask("SAVE"))
	require.NoError(t, os.Rename(path, path+".2"))
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	stop(t, cmd, syscall.SIGTERM)
	require.Contains(t, read(t, path+".1"), `level=notice msg="Ready to accept connections"`)
	require.Regexp(t, `^.*msg=Saved.*\n$`, read(t, path+".2"))
	require.Regexp(t, `signal=terminated\n.*msg=Saved.*\n.*msg=Stopped\n$`, read(t, path))
	require.Empty(t, stderr.String())
}

func TestLevelsAndUsersText(t *testing.T) {
	cmd := program(t, t.TempDir(), "--loglevel", "nothing", "--pidfile", "missing/pid")
	c, stderr := start(t, cmd)
	require.Equal(t, "+OK", c.ask("CONFIG SET loglevel verbose"))
	require.Equal(t, "$-1", c.ask(`EVAL "redis.log(redis.LOG_WARNING, 'one\\nlevel=error two') redis.log(redis.LOG_DEBUG, 'three')" 0`))
	require.Equal(t, "+PONG", connect(t, c.RemoteAddr().String()).ask("PING"))
	require.Equal(t, "+OK", c.ask("CONFIG SET loglevel debug"))
	require.Equal(t, "$-1", c.ask(`EVAL "redis.log(redis.LOG_DEBUG, 'four')" 0`))
	stop(t, cmd, syscall.SIGTERM)

	log := stderr.String()
	require.Regexp(t, `^(time=.*\n)+$`, log)
	require.Regexp(t, `^\S+ level=warning .*one\\nlevel=error two`, log)
	require.Regexp(t, `level=verbose msg="A client has connected" client=2 from=127\.0\.0\.1:`, log)
	require.Regexp(t, `level=debug .*four`, log)
	require.NotContains(t, log, "three")
}

func TestAPIDFileReplacesOnlyAPIDFile(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	long := strings.Repeat("data", 100)
	require.NoError(t, os.WriteFile(in("long"), []byte(long), 0o600))
	require.NoError(t, os.WriteFile(in("short"), []byte("data"), 0o600))
	require.NoError(t, os.Symlink("short", in("link")))
	require.NoError(t, os.Symlink("absent", in("dangling")))
	require.NoError(t, os.Link(in("short"), in("stale")))
	for _, name := range []string{"long", "link", "dangling", "missing/pid"} {
		_, err := writePIDFile(in(name))
		require.Error(t, err, name)
	}
	remove, err := writePIDFile(in("stale"))
	require.NoError(t, err)
	require.Equal(t, fmt.Sprintln(os.Getpid()), read(t, in("stale")))
	require.Equal(t, long, read(t, in("long")))
	require.Equal(t, "data", read(t, in("short")))
	require.NoFileExists(t, in("absent"))

	require.NoError(t, os.WriteFile(in("stale"), []byte("1\n"), 0o600))
	remove()
	require.FileExists(t, in("stale"), "another server has taken it over")
}

func TestAPIDFileThatCannotBeWrittenIsAWarning(t *testing.T) {
	cmd := program(t, t.TempDir(), "--pidfile", "missing/pid")
	c, stderr := start(t, cmd)
	require.Equal(t, "+PONG", c.ask("PING"))
	stop(t, cmd, os.Interrupt)
	require.Regexp(t, `level=warning .*pidfile.*missing/pid`, stderr.String())
}

func TestSignalsSaveAsTheSettingsSay(t *testing.T) {
	for _, c := range []struct {
		set    string
		signal os.Signal
		saves  bool
	}{
		{"shutdown-on-sigint nosave", os.Interrupt, false},
		{"shutdown-on-sigint nosave", syscall.SIGTERM, true},
		{`shutdown-on-sigterm "now NOSAVE"`, syscall.SIGTERM, false},
		{`shutdown-on-sigterm save save ""`, syscall.SIGTERM, true},
	} {
		dir := t.TempDir()
		cmd := program(t, dir)
		client, _ := start(t, cmd)
		require.Contains(t, client.ask(`CONFIG SET shutdown-on-sigint "save nosave"`), "can't be used simultaneously")
		require.Equal(t, "+OK", client.ask("CONFIG SET "+c.set))
		stop(t, cmd, c.signal)
		_, err := os.Stat(filepath.Join(dir, "dump.rdb"))
		require.Equal(t, c.saves, err == nil, "%v", c)
	}
}

func TestSystemdHearsOfTheStopOnlyOnceItIsCertain(t *testing.T) {
	short, err := os.MkdirTemp("", "notify") // A socket's path is limited to about 100 bytes.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(short)) })
	systemd, err := net.ListenPacket("unixgram", filepath.Join(short, "socket"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, systemd.Close()) })
	require.NoError(t, systemd.SetDeadline(time.Now().Add(hung)))
	expect := func(notices ...string) {
		for _, want := range notices {
			got := make([]byte, 100)
			n, _, err := systemd.ReadFrom(got)
			require.NoError(t, err)
			require.Regexp(t, want, string(got[:n]))
		}
	}
	dir := t.TempDir()
	supervised := func() *exec.Cmd {
		cmd := program(t, dir, "--supervised", "auto", "--daemonize", "yes")
		cmd.Env = append(cmd.Env, "NOTIFY_SOCKET="+systemd.LocalAddr().String())
		return cmd
	}

	dump := filepath.Join(dir, "dump.rdb")
	require.NoError(t, os.WriteFile(dump, []byte("not a dump"), 0o600))
	require.Error(t, supervised().Run())
	expect("^STATUS=Loading$")
	require.NoError(t, os.Remove(dump))

	cmd := supervised()
	c, _ := start(t, cmd)
	expect("^STATUS=Loading$", "^READY=1\n")
	require.NoError(t, os.MkdirAll(filepath.Join(dump, "in the way"), 0o700))
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	expect("^STATUS=Preparing to stop$", "^STATUS=Still running")
	require.Equal(t, "+OK", c.ask("CONFIG SET shutdown-on-sigterm force"))
	stop(t, cmd, syscall.SIGTERM)
	expect("^STATUS=Preparing to stop$", "^STOPPING=1\n")
}

func TestDaemonize(t *testing.T) {
	dir := t.TempDir()
	flags := []string{"--daemonize", "yes", "--pidfile", "pid", "--logfile", "log"}
	address, err := program(t, dir, flags...).Output() // It returns, so the daemon has let go of its output.
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(read(t, dir, "pid")))
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, syscall.Kill(pid, syscall.SIGTERM))
		require.Eventually(t, func() bool {
			_, err := os.Stat(filepath.Join(dir, "pid"))
			return os.IsNotExist(err)
		}, hung, 5*time.Millisecond)
	})
	require.Equal(t, "+PONG", connect(t, string(address)).ask("PING"))
	session, err := unix.Getsid(pid)
	require.NoError(t, err)
	require.Equal(t, pid, session)

	output, err := program(t, dir, flags...).CombinedOutput()
	require.EqualError(t, err, "exit status 1")
	require.Regexp(t, `^miniredisd: cannot use .*dump\.rdb.*\n$`, string(output))
	require.Contains(t, read(t, dir, "log"), "cannot use")
	require.Equal(t, fmt.Sprintln(pid), read(t, dir, "pid"))
}
