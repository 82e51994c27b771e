//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"

	"github.com/tidwall/redcon"
	"golang.org/x/sys/unix"
)

// The null server is this program run with nullArgument. It inherits a listening socket, and
// reads from its standard input the replies that it is to give, in turn, on each connection.
const (
	nullArgument        = "null-server"
	nullListener socket = 3

	// nullSpins empty polls take about a millisecond. Then it sleeps, leaving the core to the
	// server whose round it is.
	nullSpins = 5000
)

// startNullServer starts a null server that gives replies. With spin, it does not sleep under load.
func startNullServer(ctx context.Context, replies []byte, spin bool, c cores) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	listener, s, err := newServer(null)
	if err != nil {
		return nil, err
	}
	file, err := listener.File()
	_ = listener.Close() // The file keeps it open.
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	defer func() { _ = file.Close() }()

	cmd := exec.CommandContext(ctx, self, nullArgument, strconv.FormatBool(spin))
	cmd.Stdin, cmd.ExtraFiles = bytes.NewReader(replies), []*os.File{file}
	return s, s.start(cmd, c)
}

// A tape is an endless stream of the same few replies. A connection only keeps its place in it.
type tape struct {
	starts []int  // of each reply in one cycle
	cycle  int    // bytes
	bytes  []byte // enough cycles for a large write from any place in the first
}

func newTape(replies []byte) (*tape, error) {
	t := new(tape)
	for t.cycle < len(replies) || t.cycle == 0 {
		n, _ := redcon.ReadNextRESP(replies[t.cycle:])
		if n == 0 {
			return nil, errors.New("the null server needs whole replies on its standard input")
		}
		t.starts = append(t.starts, t.cycle)
		t.cycle += n
	}
	t.bytes = bytes.Repeat(replies, 2+(1<<20)/t.cycle)
	return t, nil
}

// after returns what follows the first sent bytes, up to the end of the replies to requests.
func (t *tape) after(sent, requests int) []byte {
	end := requests/len(t.starts)*t.cycle + t.starts[requests%len(t.starts)]
	rest := t.bytes[sent%t.cycle:]
	return rest[:min(len(rest), end-sent)]
}

type nullServer struct {
	poller *poller
	tape   *tape
	byFd   []*nullConn
	input  []byte
}

type nullConn struct {
	socket   socket
	parser   counter
	requests int
	sent     int // bytes
	blocked  bool
}

func runNullServer(spin bool) error {
	replies, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	s := nullServer{input: make([]byte, 256<<10)}
	if s.tape, err = newTape(replies); err != nil {
		return err
	}
	if s.poller, err = newPoller(); err != nil {
		return err
	}
	err = s.poller.add(nullListener)
	for spins := 0; err == nil; spins++ {
		var events []unix.EpollEvent
		if events, err = s.poller.poll(); len(events) > 0 {
			spins, err = 0, s.serve(events)
		} else if err == nil && (!spin || spins > nullSpins) {
			err = s.poller.sleep()
		}
	}
	return err
}

func (s *nullServer) serve(events []unix.EpollEvent) error {
	for _, event := range events {
		if socket(event.Fd) == nullListener {
			if err := s.accept(); err != nil {
				return err
			}
		} else if c := s.byFd[event.Fd]; s.answer(c) != nil {
			c.socket.close()
		}
	}
	return nil
}

func (s *nullServer) accept() error {
	fd, _, err := unix.Accept4(int(nullListener), unix.SOCK_NONBLOCK)
	if err != nil {
		return os.NewSyscallError("accept", err)
	}
	s.byFd = putAt(s.byFd, socket(fd), &nullConn{socket: socket(fd)})
	return s.poller.add(socket(fd))
}

func (s *nullServer) answer(c *nullConn) error {
	n, err := c.socket.receive(s.input)
	if err != nil {
		return err
	}
	requests, err := c.parser.count(s.input[:n])
	if err != nil {
		return err
	}
	c.requests += requests

	due := s.tape.after(c.sent, c.requests)
	if len(due) == 0 {
		return nil
	}
	if n, err = c.socket.send(due); err != nil {
		return err
	}
	c.sent += n
	if blocked := len(s.tape.after(c.sent, c.requests)) > 0; blocked != c.blocked {
		c.blocked = blocked
		return s.poller.watchOutput(c.socket, blocked)
	}
	return nil
}
