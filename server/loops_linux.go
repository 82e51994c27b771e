package server

import (
	"context"
	"crypto/tls"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"miniredisd/internal/poll"
)

// loops are the server's event loops, as many as io-threads says. The first also accepts
// connections and does the background work. A connection stays with the loop that it is dealt to,
// so loops share nothing but the engine, whose lock runs their batches one at a time.
type loops struct {
	all     []*loop
	dealt   atomic.Uint64
	records sync.Pool // buffers for TLS
}

// open makes the loops, unless no listener has a use for them, and returns the listeners that
// still need a goroutine to accept on them.
func (ls *loops) open(s *Server, listeners []net.Listener) (rest []net.Listener, err error) {
	if !slices.ContainsFunc(listeners, suitsLoops) {
		return listeners, nil
	}
	for range s.engine.Config().IOThreads {
		l, err := newLoop(s)
		if err != nil {
			return nil, ls.abandon(err)
		}
		ls.all = append(ls.all, l)
	}
	first := ls.all[0]
	first.maintains = true
	for _, listener := range listeners {
		switch listener := listener.(type) {
		case *net.TCPListener:
			err = first.adopt(listener, loopListener{})
		case *socketFile:
			err = first.adopt(listener.UnixListener, loopListener{file: listener})
		default:
			rest = append(rest, listener)
		}
		if err != nil {
			return nil, ls.abandon(err)
		}
	}
	return rest, nil
}

func suitsLoops(listener net.Listener) bool {
	switch listener.(type) {
	case *net.TCPListener, *socketFile, tlsListener:
		return true
	}
	return false
}

func (ls *loops) abandon(err error) error {
	for _, l := range ls.all {
		l.close()
	}
	ls.all = nil
	return err
}

// run sets the loops going.
func (ls *loops) run() {
	for _, l := range ls.all {
		l.start()
	}
}

func (ls *loops) count() int { return len(ls.all) }

// next returns the loop whose turn it is to get a connection.
func (ls *loops) next() *loop { return ls.all[(ls.dealt.Add(1)-1)%uint64(len(ls.all))] }

// shakeHands secures a connection, on the caller's goroutine, and deals it to a loop.
func (ls *loops) shakeHands(ctx context.Context, socket *net.TCPConn, side func(net.Conn) *tls.Conn) error {
	secure, err := poll.Handshake(ctx, socket, side, &ls.records)
	if err == nil {
		ls.next().send(&loopConn{socket: secure.Socket(), stream: secure})
	}
	return err
}
