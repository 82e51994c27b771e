package poll

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Interest is the things that a socket can become ready for.
type Interest uint32

// The things to wait for. A socket that has failed is ready for both.
const (
	Readable Interest = unix.EPOLLIN
	Writable Interest = unix.EPOLLOUT
)

// An Event is a socket that is ready.
type Event unix.EpollEvent

// Socket returns the socket.
func (e Event) Socket() Socket { return Socket(e.Fd) }

// Is reports whether the socket is ready for something.
func (e Event) Is(ready Interest) bool {
	return e.Events&(uint32(ready)|unix.EPOLLERR|unix.EPOLLHUP) != 0
}

// A Poller waits for sockets to become ready. It reports a socket for as long as it stays so.
type Poller struct {
	epoll, waker int
	raw          []unix.EpollEvent
	events       []Event
}

// New returns a poller that watches nothing.
func New() (*Poller, error) {
	const eventsPerWait = 256
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	p := &Poller{epoll: epoll, raw: make([]unix.EpollEvent, eventsPerWait)}
	if p.waker, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err == nil {
		err = p.Change(Socket(p.waker), 0, Readable)
	}
	if err != nil {
		p.Close()
		return nil, os.NewSyscallError("eventfd", err)
	}
	return p, nil
}

// Change replaces what the poller waits for on a socket. No interest means not watched at all.
func (p *Poller) Change(s Socket, from, to Interest) error {
	operation := unix.EPOLL_CTL_MOD
	switch {
	case from == to:
		return nil
	case from == 0:
		operation = unix.EPOLL_CTL_ADD
	case to == 0:
		operation = unix.EPOLL_CTL_DEL
	}
	event := unix.EpollEvent{Events: uint32(to), Fd: int32(s)}
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.epoll, operation, int(s), &event))
}

// Wait returns the sockets that are ready, waiting up to the timeout for one. It may return early
// with none. The result is valid until the next call.
func (p *Poller) Wait(timeout time.Duration) ([]Event, error) {
	millis := (max(timeout, 0) + time.Millisecond - 1) / time.Millisecond
	n, err := unix.EpollWait(p.epoll, p.raw, int(millis))
	if err != nil {
		if errors.Is(err, unix.EINTR) {
			return nil, nil
		}
		return nil, os.NewSyscallError("epoll_wait", err)
	}
	p.events = p.events[:0]
	for _, event := range p.raw[:n] {
		if int(event.Fd) == p.waker {
			var count [8]byte
			_, _ = unix.Read(p.waker, count[:]) // This only resets the counter.
		} else {
			p.events = append(p.events, Event(event))
		}
	}
	return p.events, nil
}

// Wake makes Wait return. It may be called from any goroutine until Close.
func (p *Poller) Wake() {
	_, _ = unix.Write(p.waker, binary.NativeEndian.AppendUint64(nil, 1)) // It fails only if already woken.
}

// Close frees the poller. It closes none of the sockets.
func (p *Poller) Close() {
	_ = unix.Close(p.waker)
	_ = unix.Close(p.epoll)
}
