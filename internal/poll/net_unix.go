//go:build unix

package poll

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"
)

// ListenUnix makes a Unix socket. Unless mode is 0, the file has that mode before anyone can
// connect. Closing the listener leaves the file.
func ListenUnix(path string, mode fs.FileMode) (*net.UnixListener, error) {
	syscall.ForkLock.RLock() // Not every system can set the flag as it makes the socket.
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), path)
	defer func() { _ = file.Close() }() // The listener has a copy.

	if err := syscall.Bind(fd, &syscall.SockaddrUnix{Name: path}); err != nil {
		return nil, err
	}
	if mode != 0 {
		err = os.Chmod(path, mode) // Until it listens, the socket refuses everyone.
	}
	if err == nil {
		err = syscall.Listen(fd, syscall.SOMAXCONN)
	}
	var listener net.Listener
	if err == nil {
		listener, err = net.FileListener(file)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return listener.(*net.UnixListener), nil
}

// Refused reports whether dialling failed because nothing is listening.
func Refused(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }

// SetBacklog sets how many connections may wait to be accepted, by listening again.
func SetBacklog(listener syscall.Conn, n int) error {
	return control(listener, func(fd int) error { return syscall.Listen(fd, n) })
}

// control calls f with a connection's descriptor.
func control(conn syscall.Conn, f func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var result error
	err = raw.Control(func(fd uintptr) { result = f(int(fd)) })
	return errors.Join(err, result)
}

// NonBlocking returns a writer that takes only as much as the connection has room for, which may
// be nothing. It returns nil if the connection is not a plain socket.
func NonBlocking(conn net.Conn) io.Writer {
	switch conn.(type) {
	case *net.TCPConn, *net.UnixConn: // A type that wraps one may have a Write of its own.
	default:
		return nil
	}
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil
	}
	w := &nonBlocking{raw: raw}
	w.attempt = func(fd uintptr) bool {
		w.n, w.err = syscall.Write(int(fd), w.data)
		return true
	}
	return w
}

// nonBlocking keeps one closure, and passes it values in fields, so that a write allocates nothing.
type nonBlocking struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool
	data    []byte
	n       int
	err     error
}

func (w *nonBlocking) Write(b []byte) (int, error) {
	w.data = b
	err := w.raw.Write(w.attempt)
	w.data = nil
	switch {
	case err != nil:
		return 0, err
	case w.err == nil:
		return w.n, nil
	case errors.Is(w.err, syscall.EAGAIN), errors.Is(w.err, syscall.EINTR):
		return 0, nil
	}
	return 0, w.err
}
