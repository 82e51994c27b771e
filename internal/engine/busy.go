package engine

import (
	"sync"
	"sync/atomic"
)

// A script that overruns keeps its place on the stack, and from there lets go of the lock now and
// then. The requests that run meanwhile get an error, but for a few that touch no data, such as
// SCRIPT KILL. Background work waits.

// ErrHalfDone is why the data cannot be saved during a script that has changed some of it.
const ErrHalfDone = Error("ERR a script that has written is still running")

type busy struct {
	reply error // what other clients get; nil unless a script is overrunning
	wrote bool  // that script, or the transaction around it, has changed data
	over  sync.Cond
	stops atomic.Int32 // calls of Engine.Shutdown that are waiting for the lock

	tookLong bool // the clock is to be read when the outermost command ends
}

// TookLong has the clock read again for the rest of the batch. Inside a script or a transaction,
// where time stands still, that waits until the end.
func (c *Ctx) TookLong() {
	if c.Engine.busy.tookLong = c.Nested(); !c.Nested() {
		c.ReadClock()
	}
}

func (e *Engine) setBusy(reply error) {
	e.busy.reply = reply
	e.updateGate()
	if reply == nil {
		e.busy.over.Broadcast()
	}
}

// Busy returns the error that requests get while a script is overrunning, or nil.
func (c *Ctx) Busy() error { return c.Engine.busy.reply }

// StopIsWaiting reports whether the server is to stop as soon as the lock is free.
func (e *Engine) StopIsWaiting() bool { return e.busy.stops.Load() > 0 }

// ServeOthers answers the requests that other clients have waiting, most of them with reply. It is
// for a script to call, between BeginNested and EndNested and with no key open, every millisecond or
// so once it has overrun. If it returns false, the server is stopping and the script must end.
func (c *Ctx) ServeOthers(reply error) (goOn bool) {
	e, own := c.Engine, *c
	e.busy.wrote = e.Stats.Changes != c.changesBeforeNested
	e.setBusy(reply)
	ownSpan := e.suspendTiming()
	c.depth, e.running = 0, nil

	e.withoutLock(own.Client.Peer.ServeOthers)

	c.Client, c.Command, c.Reply, c.Now, c.args, c.depth = own.Client, own.Command, own.Reply, own.Now, own.args, own.depth
	c.batch, c.nextKey, c.keysEnd, c.prefetchEnd, c.followUp = own.batch, own.nextKey, own.keysEnd, 0, true
	e.running = own.Client
	e.timing.span = ownSpan
	return !e.halted
}

func (e *Engine) withoutLock(f func()) {
	e.mu.Unlock()
	defer e.mu.Lock() // A panic must find it held.
	f()
}

// lockWhenIdle takes the lock at a moment when no script is half done.
func (e *Engine) lockWhenIdle() {
	e.mu.Lock()
	for e.busy.reply != nil {
		e.busy.over.Wait()
	}
}
