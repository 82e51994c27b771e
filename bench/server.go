//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A server is a child process that listens on loopback.
type server struct {
	role   role
	port   int
	pid    int
	dir    string
	kill   func() error
	exited chan struct{}
}

// startServer starts a real server in an empty folder and waits until it answers.
func startServer(ctx context.Context, r role, path string, flags []string, c cores) (*server, error) {
	listener, s, err := newServer(r)
	if err != nil {
		return nil, err
	}
	_ = listener.Close() // It was only there to find a free port.

	args := []string{"--port", strconv.Itoa(s.port), "--bind", "127.0.0.1", "--dir", s.dir, "--save", ""}
	if err := s.start(exec.CommandContext(ctx, path, append(args, flags...)...), c); err != nil {
		return nil, err
	}
	if err := s.awaitReady(); err != nil {
		err = fmt.Errorf("%w%s", err, s.lastWords())
		s.stop()
		return nil, err
	}
	return s, nil
}

// newServer finds a port and a folder for a server that has yet to start.
func newServer(r role) (*net.TCPListener, *server, error) {
	listener, err := net.ListenTCP("tcp4", loopback(0))
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "miniredisd-bench-")
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	port := listener.Addr().(*net.TCPAddr).Port
	return listener, &server{role: r, port: port, dir: dir, exited: make(chan struct{})}, nil
}

func loopback(port int) *net.TCPAddr {
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
}

func (s *server) logPath() string { return filepath.Join(s.dir, "output.log") }

// start runs cmd on the server's core. The kernel kills it if this process dies first.
func (s *server) start(cmd *exec.Cmd, c cores) error {
	output, err := os.Create(s.logPath())
	if err == nil {
		cmd.Stdout, cmd.Stderr = output, output
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		err = errors.Join(c.onServerCore(cmd.Start), output.Close())
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(s.dir))
	}
	s.pid, s.kill = cmd.Process.Pid, cmd.Process.Kill
	go func() {
		_ = cmd.Wait() // Being killed is its normal end.
		close(s.exited)
	}()
	return nil
}

// awaitReady also checks that what answers is the child: another process may have taken the port,
// and the figures from /proc would be wrong for a wrapper that forks.
func (s *server) awaitReady() error {
	deadline := time.Now().Add(patience)
	for {
		info, err := s.ask(encode("INFO", "server"))
		switch {
		case err == nil && strings.Contains(info.String(), fmt.Sprintf("process_id:%d\r\n", s.pid)):
			return nil
		case err == nil:
			return fmt.Errorf("INFO on port %d does not give process_id %d", s.port, s.pid)
		case !errors.Is(err, syscall.ECONNREFUSED) || time.Now().After(deadline):
			return err
		}
		select {
		case <-s.exited:
			return errors.New("did not start")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (s *server) stop() {
	_ = s.kill() // It may have died already.
	<-s.exited
	if err := os.RemoveAll(s.dir); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
}

// blame names the server in an error, if there is one.
func (s *server) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %w%s", s.role, err, s.lastWords())
}

// lastWords returns the server's output if it has died.
func (s *server) lastWords() string {
	select {
	case <-s.exited:
		output, _ := os.ReadFile(s.logPath()) // Without it, the error still stands.
		return "; it exited, having printed:\n" + string(output)
	case <-time.After(200 * time.Millisecond): // Its sockets close just before it is reaped.
		return ""
	}
}
