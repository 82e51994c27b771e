//go:build !linux

package server

import "net"

// startLoop takes none of the listeners, as the event loop needs epoll.
func (*Server) startLoop(listeners []net.Listener) (rest []net.Listener, err error) {
	return listeners, nil
}
