//go:build !linux

package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
)

// There are no loops, as they need epoll.
type loops struct{}

func (*loops) open(_ *Server, listeners []net.Listener) (rest []net.Listener, err error) {
	return listeners, nil
}

func (*loops) run() {}

func (*loops) count() int { return 0 }

func (*loops) shakeHands(context.Context, *net.TCPConn, func(net.Conn) *tls.Conn) error {
	return errors.ErrUnsupported
}
