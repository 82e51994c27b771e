package poll

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"syscall"

	"golang.org/x/sys/windows"
)

// ListenUnix makes a Unix socket, whose mode must be 0. Closing the listener leaves the file.
func ListenUnix(path string, mode fs.FileMode) (*net.UnixListener, error) {
	if mode != 0 {
		return nil, errors.New("unixsocketperm does not work on Windows, where the folder's permissions apply")
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	if err == nil {
		listener.SetUnlinkOnClose(false)
	}
	return listener, err
}

// Refused reports whether dialling failed because nothing is listening.
func Refused(err error) bool { return errors.Is(err, windows.WSAECONNREFUSED) }

// SetBacklog does nothing, as Windows keeps the backlog that a socket began with.
func SetBacklog(syscall.Conn, int) error { return nil }

// NonBlocking returns nil, as Windows has no such write.
func NonBlocking(net.Conn) io.Writer { return nil }
