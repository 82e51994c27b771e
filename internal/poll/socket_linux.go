package poll

import (
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Socket is a file descriptor in non-blocking mode.
type Socket int32

// A Stream is a connection that never waits: a Socket, or TLS over one.
type Stream interface {
	io.ReadWriter
	// Buffered reports whether Read may have input although the socket has none.
	Buffered() bool
	CloseWrite() error
	Close()
}

// An Owner is a listener or a connection of package net.
type Owner interface {
	syscall.Conn
	io.Closer
}

// Adopt takes over the socket of its owner, which it closes.
func Adopt(owner Owner) (Socket, error) {
	var fd int
	err := control(owner, func(original int) (err error) {
		fd, err = unix.FcntlInt(uintptr(original), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return 0, err
	}
	_ = owner.Close() // The copy keeps the socket open.
	return Socket(fd), nil
}

// Accept returns a new connection to a listening socket, if one is waiting.
func (s Socket) Accept() (_ Socket, ok bool, err error) {
	fd, _, errno := unix.RawSyscall6(unix.SYS_ACCEPT4, uintptr(s), 0, 0, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0, 0)
	if errno == unix.EAGAIN || errno == unix.ECONNABORTED {
		return 0, false, nil
	}
	if errno != 0 {
		return 0, false, os.NewSyscallError("accept4", errno)
	}
	return Socket(fd), true, nil
}

// Tune makes a TCP connection send replies at once, and sets its probes. Options set on the listener
// would miss the connections that arrived before it was adopted. A connection works without them,
// and multipath TCP may lack some.
func (s Socket) Tune(probes net.KeepAliveConfig) {
	set := func(level, option, value int) { _ = unix.SetsockoptInt(int(s), level, option, value) }
	if set(unix.IPPROTO_TCP, unix.TCP_NODELAY, 1); probes.Enable {
		set(unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1)
		set(unix.IPPROTO_TCP, unix.TCP_KEEPIDLE, int(probes.Idle.Seconds()))
		set(unix.IPPROTO_TCP, unix.TCP_KEEPINTVL, int(probes.Interval.Seconds()))
		set(unix.IPPROTO_TCP, unix.TCP_KEEPCNT, probes.Count)
	}
}

// Buffered implements Stream.
func (Socket) Buffered() bool { return false }

// Read reads what has arrived, which may be nothing. At the end of the input it returns io.EOF.
func (s Socket) Read(b []byte) (int, error) {
	n, errno := s.transfer(unix.SYS_RECVFROM, b, 0)
	if n == 0 && errno == 0 {
		return 0, io.EOF
	}
	return n, failure(errno)
}

// Write writes as much as there is room for, which may be nothing.
func (s Socket) Write(b []byte) (int, error) {
	n, errno := s.transfer(unix.SYS_SENDTO, b, unix.MSG_NOSIGNAL)
	return n, failure(errno)
}

// transfer makes the call without telling Go's scheduler, which is safe since it cannot block.
func (s Socket) transfer(call uintptr, b []byte, flags uintptr) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(s), uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b)), flags, 0, 0)
	return max(int(n), 0), errno
}

func failure(errno unix.Errno) error {
	if errno == 0 || errno == unix.EAGAIN || errno == unix.EINTR {
		return nil
	}
	return errno
}

// Addresses returns the two ends of a connection. Each is the zero AddrPort if it is broken.
func (s Socket) Addresses() (remote, local netip.AddrPort) {
	return addrPort(unix.Getpeername(int(s))), addrPort(unix.Getsockname(int(s)))
}

func addrPort(address unix.Sockaddr, _ error) netip.AddrPort {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(a.Addr), uint16(a.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr).Unmap(), uint16(a.Port))
	}
	return netip.AddrPort{}
}

// PeerClosed reports whether the end of the input has arrived, even behind data not yet read.
func (s Socket) PeerClosed() bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLRDHUP}}, 0)
	return err == nil && n > 0
}

// PeerClosed is Socket.PeerClosed for a connection of package net. It is false if it cannot tell.
func PeerClosed(conn net.Conn) (closed bool) {
	if socket, ok := conn.(syscall.Conn); ok {
		_ = control(socket, func(fd int) error {
			closed = Socket(fd).PeerClosed()
			return nil
		})
	}
	return closed
}

// CloseWrite tells the peer that nothing more will be sent.
func (s Socket) CloseWrite() error { return unix.Shutdown(int(s), unix.SHUT_WR) }

// Close closes the socket.
func (s Socket) Close() { _ = unix.Close(int(s)) } // The descriptor is freed even after an error.
