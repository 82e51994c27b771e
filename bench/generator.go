//go:build linux

package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"miniredisd/internal/poll"
)

// A source returns the next batch to send and the number of requests in it, or 0 at the end.
// The bytes need last only until the next call, so all connections share one buffer, which
// stays in the cache.
type source func() ([]byte, int)

// A generator keeps one batch in flight on each of its connections.
type generator struct {
	poller *poller
	conns  []*loadConn
	byFd   []*loadConn
	input  []byte

	// Subscribers only listen, and their bytes are counted rather than their messages.
	subscribers                []*loadConn
	bytesPerReply, undelivered int

	inFlight int // batches
	now      time.Time
	stamped  bool
	arrived  time.Time
}

type loadConn struct {
	socket  socket
	tls     *poll.TLS // over the socket, or nil
	replies counter
	awaited int    // replies
	unsent  []byte // the end of a batch that the socket would not take
	spill   []byte // the memory behind unsent

	subscribed bool
}

// A tally is the outcome of driving a source to its end.
type tally struct {
	replies       int
	elapsed, idle time.Duration
}

func newGenerator(port, connections int, allowMisses bool) (*generator, error) {
	p, err := newPoller()
	if err != nil {
		return nil, err
	}
	g := &generator{poller: p, input: make([]byte, 256<<10)}
	if err := g.connect(port, connections, allowMisses); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *generator) connect(port, connections int, allowMisses bool) error {
	for range connections {
		s, err := connect(port)
		if err != nil {
			return err
		}
		if err := g.add(&loadConn{socket: s, replies: counter{allowMisses: allowMisses}}); err != nil {
			return err
		}
	}
	return nil
}

func (g *generator) add(c *loadConn) error {
	g.conns, g.byFd = append(g.conns, c), putAt(g.byFd, c.socket, c)
	return g.poller.add(c.socket)
}

// putAt stores a connection in a table indexed by socket.
func putAt[T any](table []*T, s socket, conn *T) []*T {
	for len(table) <= int(s) {
		table = append(table, nil)
	}
	table[s] = conn
	return table
}

func (g *generator) close() {
	for _, c := range slices.Concat(g.conns, g.subscribers) {
		c.socket.close()
	}
	g.poller.close()
}

// runFor sends b, shuffled each time, until the time is up.
func (g *generator) runFor(b *batch, length time.Duration) (tally, error) {
	deadline := time.Now().Add(length)
	return g.drive(func() ([]byte, int) {
		if g.now.After(deadline) {
			return nil, 0
		}
		return b.draw()
	})
}

// drive sends all that next gives and waits for the replies.
func (g *generator) drive(next source) (tally, error) {
	var t tally
	start := time.Now()
	g.now = start
	for _, c := range g.conns {
		if err := g.sendNext(c, next); err != nil {
			return t, err
		}
	}
	for heard := g.now; g.inFlight > 0 || g.undelivered > 0; {
		events, err := g.poller.poll()
		if err != nil {
			return t, err
		}
		for _, event := range events {
			replies, err := g.serve(g.byFd[event.Fd], event.Events, next)
			if err != nil {
				return t, err
			}
			t.replies += replies
			g.undelivered += replies * g.bytesPerReply
		}
		before := g.now
		g.now = start.Add(time.Since(start)) // Since reads one clock, where Now reads two.
		if len(events) > 0 {
			heard = g.now
			continue
		}
		t.idle += g.now.Sub(before)
		if g.now.Sub(heard) > patience {
			return t, fmt.Errorf("no reply in %v", patience)
		}
	}
	if t.elapsed = g.now.Sub(start); g.stamped {
		t.elapsed = min(t.elapsed, g.arrived.Sub(start))
	}
	return t, nil
}

// serve handles a ready connection and returns how many replies it read.
func (g *generator) serve(c *loadConn, events uint32, next source) (int, error) {
	if events&unix.EPOLLOUT != 0 {
		if err := g.sendRest(c); err != nil || events == unix.EPOLLOUT {
			return 0, err
		}
	}
	n, err := g.receive(c)
	if err != nil {
		return 0, err
	}
	if c.subscribed {
		g.undelivered -= n
		return 0, nil
	}
	replies, err := c.replies.count(g.input[:n])
	if err != nil || replies == 0 {
		return 0, err
	}
	if c.awaited -= replies; c.awaited < 0 {
		return 0, errors.New("more replies than requests")
	}
	if c.awaited == 0 {
		g.inFlight--
		err = g.sendNext(c, next)
	}
	return replies, err
}

func (g *generator) receive(c *loadConn) (n int, err error) {
	if !g.stamped {
		return c.receive(g.input)
	}
	n, g.arrived, err = c.socket.receiveStamped(g.input)
	return n, err
}

// stampArrivals ends each drive when its last reply arrives, rather than when that is read, so
// that a pause of this process is not held against the server.
func (g *generator) stampArrivals() error {
	g.stamped = true
	for _, c := range g.conns {
		if err := c.socket.stampArrivals(); err != nil {
			return err
		}
	}
	return nil
}

func (g *generator) sendNext(c *loadConn, next source) error {
	data, requests := next()
	if requests == 0 {
		return nil
	}
	c.awaited = requests
	g.inFlight++
	n, err := c.send(data)
	if err != nil || n == len(data) {
		return err
	}
	c.spill = append(c.spill[:0], data[n:]...)
	c.unsent = c.spill
	return g.poller.watchOutput(c.socket, true)
}

func (g *generator) sendRest(c *loadConn) error {
	n, err := c.send(c.unsent)
	if c.unsent = c.unsent[n:]; err != nil || len(c.unsent) > 0 {
		return err
	}
	return g.poller.watchOutput(c.socket, false)
}
