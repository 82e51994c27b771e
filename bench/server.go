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
	tls    tlsPort
	pid    int
	dir    string
	line   []string // a real server's program and arguments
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

	s.line = append([]string{path, "--port", strconv.Itoa(s.port), "--bind", "127.0.0.1", "--dir", s.dir, "--save", ""}, flags...)
	if err := s.launch(ctx, c); err != nil {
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
	return listener, &server{role: r, port: port, dir: dir}, nil
}

func loopback(port int) *net.TCPAddr {
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
}

func (s *server) logPath() string { return filepath.Join(s.dir, "output.log") }

// launch starts a process for a real server, which must have none.
func (s *server) launch(ctx context.Context, c cores) error {
	return s.start(exec.CommandContext(ctx, s.line[0], s.line[1:]...), c)
}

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
	s.pid, s.kill, s.exited = cmd.Process.Pid, cmd.Process.Kill, make(chan struct{})
	go func() {
		_ = cmd.Wait() // Being killed is its normal end.
		close(s.exited)
	}()
	return nil
}

// awaitReady also checks that what answers is the child: another process may have taken the port,
// and the figures from /proc would be wrong for a wrapper that forks.
func (s *server) awaitReady() error {
	if err := s.await(encode("PING"), "PONG"); err != nil {
		return err
	}
	info, err := s.ask(encode("INFO", "server"))
	if err == nil && !strings.Contains(info.String(), fmt.Sprintf("process_id:%d\r\n", s.pid)) {
		err = fmt.Errorf("INFO on port %d does not give process_id %d", s.port, s.pid)
	}
	return err
}

// await repeats a request until its reply contains want. The server may still be starting.
func (s *server) await(request []byte, want string) error {
	deadline := time.Now().Add(patience)
	for {
		reply, err := s.ask(request)
		switch {
		case err == nil && strings.Contains(reply.String(), want):
			return nil
		case err != nil && !errors.Is(err, syscall.ECONNREFUSED) && !strings.Contains(err.Error(), "-LOADING"):
			return err
		case time.Now().After(deadline):
			return errors.Join(fmt.Errorf("no reply with %q in %v", want, patience), err)
		}
		select {
		case <-s.exited:
			return errors.New("is not running")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// end kills the process and leaves its folder.
func (s *server) end() {
	_ = s.kill() // It may have died already.
	<-s.exited
}

func (s *server) stop() {
	s.end()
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
