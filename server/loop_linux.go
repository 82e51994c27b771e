package server

import (
	"context"
	"sync"
	"time"

	"miniredisd/internal/poll"
)

// A loop serves many sockets from one goroutine. Each time round, it gives every connection that
// is ready one turn, and then does a slice of background work if any is due.
type loop struct {
	server    *Server
	poller    *poll.Poller
	listeners map[poll.Socket]loopListener
	maintains bool // it does the background work
	conns     map[poll.Socket]*loopConn

	stage  *stage
	relief *stage // for other connections while a script overruns; nil until one does
	passes int
	awoke  time.Time // when the latest pass ended its wait

	// Connections that need a turn whether or not their socket is ready: next time round, or at
	// the next check.
	runnable []*loopConn
	waiting  map[*loopConn]struct{}

	nextMaintenance, nextCheck time.Time
	acceptsPaused              bool

	// This part is shared with whichever goroutine wakes a connection or sends a new one.
	mu             sync.Mutex
	woken          []*loopConn
	sent           []*loopConn
	asleep, closed bool
}

// A loopListener is what the loop knows of a listening socket.
type loopListener struct {
	file *socketFile // nil for TCP
}

func newLoop(s *Server) (*loop, error) {
	poller, err := poll.New()
	return &loop{
		server: s, poller: poller, stage: newStage(), listeners: map[poll.Socket]loopListener{},
		conns: map[poll.Socket]*loopConn{}, waiting: map[*loopConn]struct{}{},
	}, err
}

// start runs the loop until the server stops.
func (l *loop) start() {
	s := l.server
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
}

func (l *loop) adopt(listener poll.Owner, about loopListener) error {
	socket, err := poll.Adopt(listener)
	if err != nil {
		return err
	}
	l.listeners[socket] = about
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
	l.awoke = time.Now()
	l.passes++
	pass, listed := l.passes, len(l.runnable)
	for _, event := range events {
		if c := l.conns[event.Socket()]; c != nil {
			l.serve(c, event.Is(poll.Readable), event.Is(poll.Writable))
		} else if about, ok := l.listeners[event.Socket()]; ok {
			l.accept(event.Socket(), about)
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

// wait returns the sockets that are ready. It also takes in the connections that have been sent,
// and lists those that have been woken.
func (l *loop) wait(timeout time.Duration) ([]poll.Event, error) {
	l.mu.Lock()
	if len(l.woken) > 0 || len(l.sent) > 0 {
		timeout = 0
	}
	l.asleep = timeout > 0
	l.mu.Unlock()

	events, err := l.poller.Wait(timeout)

	l.mu.Lock()
	for _, c := range l.woken {
		l.list(c)
	}
	clear(l.woken)
	sent := l.sent
	l.woken, l.sent, l.asleep = l.woken[:0], nil, false
	l.mu.Unlock()

	for _, c := range sent {
		l.admit(c) // It takes the engine's lock, whose holder may be waiting for this one.
	}
	return events, err
}

// wake gives a connection a turn. It may be called from any goroutine.
func (l *loop) wake(c *loopConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.woken = append(l.woken, c)
	l.rouse()
}

// send gives the loop a new connection. It may be called from any goroutine.
func (l *loop) send(c *loopConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		c.stream.Close()
		return
	}
	l.sent = append(l.sent, c)
	l.rouse()
}

func (l *loop) rouse() {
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
	if !l.awoke.IsZero() {
		l.server.engine.Stats.Loop.Cycle(now.Sub(l.awoke))
	}
	sleep := time.Hour
	if l.maintains {
		if !now.Before(l.nextMaintenance) {
			l.nextMaintenance = now.Add(l.server.engine.Maintain())
		}
		sleep = l.nextMaintenance.Sub(now)
	}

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

func (l *loop) accept(listener poll.Socket, about loopListener) {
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
		l.server.sockets.Add(1)
		if about.file == nil {
			socket.Tune(l.server.keepAlive())
		}
		c := &loopConn{socket: socket, stream: socket, file: about.file}
		if next := l.server.loops.next(); next == l {
			l.admit(c)
		} else {
			next.send(c)
		}
	}
}

// admit starts serving a connection.
func (l *loop) admit(c *loopConn) {
	c.loop, l.conns[c.socket] = l, c
	if c.open(l.server, c); c.finished() && l.server.crowded() {
		c.turnAway(c.stream)
	}
	l.settle(c)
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
	for listener := range l.listeners {
		if err := l.poller.Change(listener, from, to); err != nil {
			l.server.stop(err)
		}
	}
}

func (l *loop) close() {
	for listener, about := range l.listeners {
		if about.file != nil {
			about.file.remove()
		}
		listener.Close()
	}
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	for _, c := range l.sent {
		c.stream.Close()
	}
	for _, c := range l.conns {
		l.hangUp(c)
	}
	l.poller.Close()
}
