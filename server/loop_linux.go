package server

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"miniredisd/internal/poll"
)

// A loop serves many sockets from one goroutine. Each time round, it gives every connection that
// is ready one turn, and then does a slice of background work if any is due.
type loop struct {
	server    *Server
	poller    *poll.Poller
	listeners []poll.Socket
	conns     map[poll.Socket]*loopConn

	stage  *stage
	relief *stage // for other connections while a script overruns; nil until one does
	passes int

	// Connections that need a turn whether or not their socket is ready: next time round, or at
	// the next check.
	runnable []*loopConn
	waiting  map[*loopConn]struct{}

	nextMaintenance, nextCheck time.Time
	acceptsPaused              bool

	// This part is shared with whichever goroutine wakes a connection.
	mu     sync.Mutex
	woken  []*loopConn
	asleep bool
}

// startLoop starts an event loop for the plain TCP listeners, if any, and returns the others.
func (s *Server) startLoop(listeners []net.Listener) (rest []net.Listener, err error) {
	l := &loop{server: s, conns: map[poll.Socket]*loopConn{}, waiting: map[*loopConn]struct{}{}}
	if l.poller, err = poll.New(); err != nil {
		return nil, err
	}
	for _, listener := range listeners {
		if tcp, ok := listener.(*net.TCPListener); !ok {
			rest = append(rest, listener)
		} else if err = l.adopt(tcp); err != nil {
			break
		}
	}
	if err != nil || len(l.listeners) == 0 {
		l.close()
		return rest, err
	}

	l.stage = newStage()
	woken := make(chan struct{})
	context.AfterFunc(s.stopping, func() {
		l.poller.Wake()
		close(woken)
	})
	s.running.Go(func() {
		s.stop(l.run())
		<-woken // The poller must outlive the call to Wake.
		l.close()
	})
	return rest, nil
}

func (l *loop) adopt(listener *net.TCPListener) error {
	socket, err := poll.Adopt(listener)
	if err != nil {
		return err
	}
	l.listeners = append(l.listeners, socket)
	return l.poller.Change(socket, 0, poll.Readable)
}

func (l *loop) run() error {
	for l.server.stopping.Err() == nil {
		if err := l.pass(l.runTimers()); err != nil {
			return err
		}
	}
	return nil
}

// pass goes once round the loop.
func (l *loop) pass(timeout time.Duration) error {
	events, err := l.wait(timeout)
	l.passes++
	pass, listed := l.passes, len(l.runnable)
	for _, event := range events {
		if c := l.conns[event.Socket()]; c != nil {
			l.serve(c, event.Is(poll.Readable), event.Is(poll.Writable))
		} else if slices.Contains(l.listeners, event.Socket()) {
			l.accept(event.Socket())
		}
		if l.passes != pass {
			break // A script overran, and the passes inside it have made the events stale.
		}
	}
	l.playRound()
	for ; listed > 0 && l.passes == pass; listed-- {
		c := l.runnable[0]
		l.runnable[0], l.runnable, c.listed = nil, l.runnable[1:], false
		l.serve(c, false, false)
	}
	l.playRound()
	return err
}

// wait returns the sockets that are ready, and lists the connections that have been woken.
func (l *loop) wait(timeout time.Duration) ([]poll.Event, error) {
	l.mu.Lock()
	if len(l.woken) > 0 {
		timeout = 0
	}
	l.asleep = timeout > 0
	l.mu.Unlock()

	events, err := l.poller.Wait(timeout)

	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.woken {
		l.list(c)
	}
	clear(l.woken)
	l.woken, l.asleep = l.woken[:0], false
	return events, err
}

// wake gives a connection a turn. It may be called from any goroutine.
func (l *loop) wake(c *loopConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.woken = append(l.woken, c)
	if l.asleep {
		l.asleep = false
		l.poller.Wake()
	}
}

// list gives a connection a turn next time round.
func (l *loop) list(c *loopConn) {
	if !c.listed {
		c.listed = true
		l.runnable = append(l.runnable, c)
	}
}

// runTimers does whatever is due, and returns how long the loop may sleep.
func (l *loop) runTimers() time.Duration {
	now := time.Now()
	if !now.Before(l.nextMaintenance) {
		l.nextMaintenance = now.Add(l.server.engine.Maintain())
	}
	sleep := l.nextMaintenance.Sub(now)

	if len(l.waiting) > 0 || l.acceptsPaused {
		if !now.Before(l.nextCheck) {
			l.nextCheck = now.Add(checkEvery)
			l.setAccepting(true)
			for c := range l.waiting {
				l.check(c, now)
			}
		}
		sleep = min(sleep, l.nextCheck.Sub(now))
	}
	if len(l.runnable) > 0 {
		return 0
	}
	return sleep
}

func (l *loop) accept(listener poll.Socket) {
	const perTurn = 64
	for range perTurn {
		socket, ok, err := listener.Accept()
		if err != nil {
			l.server.logger.Warn("Cannot accept a connection", "error", err)
			l.setAccepting(false) // The listener stays ready, so the loop would spin.
			l.nextCheck = time.Now().Add(acceptPause)
		}
		if !ok {
			return
		}
		c := &loopConn{loop: l, socket: socket}
		c.open(l.server, c)
		l.conns[socket] = c
		l.settle(c)
	}
}

func (l *loop) setAccepting(on bool) {
	if l.acceptsPaused != on {
		return
	}
	l.acceptsPaused = !on
	from, to := poll.Readable, poll.Interest(0)
	if on {
		from, to = to, from
	}
	for _, listener := range l.listeners {
		if err := l.poller.Change(listener, from, to); err != nil {
			l.server.stop(err)
		}
	}
}

func (l *loop) close() {
	for _, listener := range l.listeners {
		listener.Close()
	}
	for _, c := range l.conns {
		l.hangUp(c)
	}
	l.poller.Close()
}
