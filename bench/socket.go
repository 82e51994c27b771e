//go:build linux

package main

import (
	"errors"
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls on the hot path are raw: they skip Go's scheduler, which has nothing else to run.

// A socket is a TCP connection whose reads and writes never wait.
type socket int

// connect opens a socket to a port on loopback.
func connect(port int) (socket, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, os.NewSyscallError("socket", err)
	}
	// Until the handshake is over, send takes nothing. If it fails, send says why.
	err = unix.Connect(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port})
	if err != nil && !errors.Is(err, unix.EINPROGRESS) {
		socket(fd).close()
		return 0, os.NewSyscallError("connect", err)
	}
	return socket(fd), nil
}

func (s socket) close() { _ = unix.Close(int(s)) }

// send writes as much of data as the socket takes, which may be nothing.
func (s socket) send(data []byte) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s),
		uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
	return outcome("send", n, errno)
}

// receive reads what has arrived, which may be nothing.
func (s socket) receive(buffer []byte) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(s),
		uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)), 0, 0, 0)
	if n == 0 && errno == 0 {
		return 0, io.EOF
	}
	return outcome("recv", n, errno)
}

// stampArrivals has the kernel note when input arrives, for receiveStamped.
func (s socket) stampArrivals() error {
	return os.NewSyscallError("setsockopt", unix.SetsockoptInt(int(s), unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1))
}

// receiveStamped is receive that also says when the last of the bytes arrived, or else the time now.
func (s socket) receiveStamped(buffer []byte) (int, time.Time, error) {
	var control struct {
		header unix.Cmsghdr
		stamp  unix.Timespec
	}
	vector := unix.Iovec{Base: unsafe.SliceData(buffer)}
	vector.SetLen(len(buffer))
	message := unix.Msghdr{Iov: &vector, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&control))}
	message.SetControllen(int(unsafe.Sizeof(control)))
	received, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, uintptr(s), uintptr(unsafe.Pointer(&message)), 0)
	if received == 0 && errno == 0 {
		return 0, time.Time{}, io.EOF
	}
	n, err := outcome("recvmsg", received, errno)
	if control.header.Type != unix.SCM_TIMESTAMPNS { // Stamping takes a moment to start.
		return n, time.Now(), err
	}
	return n, time.Unix(control.stamp.Unix()), err
}

func outcome(call string, n uintptr, errno unix.Errno) (int, error) {
	switch errno {
	case 0:
		return int(n), nil
	case unix.EAGAIN, unix.EINTR:
		return 0, nil
	default:
		return 0, os.NewSyscallError(call, errno)
	}
}

// A poller is a level-triggered epoll instance. Its events carry the socket in Fd.
type poller struct {
	fd     int
	events [128]unix.EpollEvent
}

func newPoller() (*poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &poller{fd: fd}, os.NewSyscallError("epoll_create1", err)
}

func (p *poller) close() { _ = unix.Close(p.fd) }

// add watches a socket for input, and has it send small writes at once.
func (p *poller) add(s socket) error {
	if err := unix.SetsockoptInt(int(s), unix.IPPROTO_TCP, unix.TCP_NODELAY, 1); err != nil {
		return os.NewSyscallError("setsockopt", err)
	}
	return p.control(unix.EPOLL_CTL_ADD, s, unix.EPOLLIN)
}

// watchOutput says whether to report that a socket can be written to.
func (p *poller) watchOutput(s socket, on bool) error {
	if on {
		return p.control(unix.EPOLL_CTL_MOD, s, unix.EPOLLIN|unix.EPOLLOUT)
	}
	return p.control(unix.EPOLL_CTL_MOD, s, unix.EPOLLIN)
}

func (p *poller) control(op int, s socket, events uint32) error {
	err := unix.EpollCtl(p.fd, op, int(s), &unix.EpollEvent{Events: events, Fd: int32(s)})
	return os.NewSyscallError("epoll_ctl", err)
}

// poll returns the sockets that are ready now.
func (p *poller) poll() ([]unix.EpollEvent, error) {
	ready, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd),
		uintptr(unsafe.Pointer(&p.events)), uintptr(len(p.events)), 0, 0, 0)
	n, err := outcome("epoll_pwait", ready, errno)
	return p.events[:n], err
}

// sleep waits until a socket is ready or a signal arrives.
func (p *poller) sleep() error {
	if _, err := unix.EpollWait(p.fd, p.events[:], -1); !errors.Is(err, unix.EINTR) {
		return os.NewSyscallError("epoll_wait", err)
	}
	return nil
}
