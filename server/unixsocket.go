package server

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync"
	"syscall"

	"miniredisd/internal/engine"
	"miniredisd/internal/poll"
)

// A socketFile is a listener on a Unix socket that removes its file as it closes.
type socketFile struct {
	*net.UnixListener
	remove func()
}

func listenOnSocketFile(path string, mode fs.FileMode) (*socketFile, error) {
	if longest := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > longest {
		return nil, fmt.Errorf("the path of a Unix socket can have at most %d bytes", longest)
	}
	if err := removeStaleSocket(path); err != nil {
		return nil, err
	}
	listener, err := poll.ListenUnix(path, mode)
	if err != nil {
		return nil, err
	}
	made, _ := os.Lstat(path) // If it is gone already, no file is the same as it.
	return &socketFile{listener, sync.OnceFunc(func() {
		if now, err := os.Lstat(path); err == nil && os.SameFile(made, now) {
			_ = os.Remove(path) // If it stays, the next start finds it stale.
		}
	})}, nil
}

// removeStaleSocket removes what a server that crashed has left, and nothing else.
func removeStaleSocket(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() != fs.ModeSocket:
		return errors.New("a file that is not a socket has that name")
	}
	conn, err := net.DialTimeout("unix", path, linger)
	switch {
	case err == nil:
		_ = conn.Close() // Nothing was sent.
		return errors.New("another server is listening there")
	case !poll.Refused(err):
		return err
	}
	return os.Remove(path)
}

// unixEndpoints describes a connection as Redis does, since its client's end has no name.
func unixEndpoints(listener net.Addr, descriptor int) engine.Endpoints {
	address := listener.String() + ":0"
	return engine.Endpoints{Remote: address, Local: address, Descriptor: descriptor, Unix: true}
}

// Close removes the file first, so that it is never seen stale and then taken from a successor.
func (f *socketFile) Close() error {
	f.remove()
	return f.UnixListener.Close()
}
