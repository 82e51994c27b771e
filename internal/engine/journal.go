package engine

import (
	"sync/atomic"

	"miniredisd/internal/latency"
	"miniredisd/internal/spec"
)

// A Journal is told of every write, as commands that give the same data whenever and wherever
// they are run again in order.
//
// A call that committed anything is recorded as it came, unless its handler gave other forms
// (form.go), as it must if the result depends on the clock, on chance or on a setting. Several
// records of one request stand between MULTI and EXEC (group.go).
// Whatever expires is recorded as DEL or HDEL, before the command that met it.
//
// Its methods are called under the engine's lock.
type Journal interface {
	// Record adds one command. It must copy the arguments to keep them.
	Record(db int, args [][]byte)
	// Flush makes what was recorded as durable as the journal's policy says. If it fails, it
	// keeps that for the next call.
	Flush() error
}

// journalState is what transports need to know of the journal without taking the lock.
type journalState struct {
	on        atomic.Bool
	unflushed atomic.Bool // from a Record until a Flush has succeeded
}

// SetJournal starts recording writes, or stops if j is nil. The caller holds the lock, and sees
// to anything that the journal before has not flushed.
func (e *Engine) SetJournal(j Journal) {
	e.ctx.CloseGroup()
	e.ctx.journal = j
	e.ctx.forms.clear()
	e.journaling.on.Store(j != nil)
	e.journaling.unflushed.Store(false)
}

// HasJournal reports whether writes are being recorded.
func (e *Engine) HasJournal() bool { return e.journaling.on.Load() }

// FlushJournal must come between running requests and sending their replies, even if they only
// read: they may have seen another client's write. One call does for any number of clients. It
// takes the lock only if there is something to flush.
func (e *Engine) FlushJournal() (err error) {
	if !e.journaling.unflushed.Load() {
		return nil
	}
	e.mu.Lock()
	defer e.unlock()
	err = errCrashed // It stands if the flush panics.
	return e.flushJournal()
}

func (e *Engine) flushJournal() error {
	if !e.journaling.unflushed.Load() {
		return nil
	}
	watch := e.startWatch()
	err := e.ctx.journal.Flush()
	e.Stats.JournalTime += watch.lap(latency.AOFWrite)
	e.journaling.unflushed.Store(err != nil)
	return err
}

func (c *Ctx) write(db int, args [][]byte) {
	c.journal.Record(db, args)
	if unflushed := &c.Engine.journaling.unflushed; !unflushed.Load() { // Loading is the cheaper.
		unflushed.Store(true)
	}
}

// RecordSoFar records what the call has done. It happens by itself after each command. A handler
// that makes any number of independent writes calls it after each, to keep its memory constant.
func (c *Ctx) RecordSoFar() {
	if c.journal == nil {
		return
	}
	if c.wrote && !c.group.unrecorded {
		c.recordCall()
	}
	c.wrote = false
	c.forms.clear()
}

func (c *Ctx) recordCall() {
	db, flags := c.Client.DB, c.Command.Flags
	switch {
	case len(c.forms.starts) > 1:
		c.beginGroup()
		for i := range c.forms.starts {
			c.record(db, c.forms.at(i))
		}
		c.endGroup()
	case len(c.forms.starts) == 1:
		c.record(db, c.forms.args)
	case isReplayable(c.Command):
		c.record(db, c.trueArgs())
	default:
		return
	}
	if flags&spec.ReadOnly == 0 { // PFCOUNT loses nothing with its cache.
		c.Client.wrote = true
	}
}

// isReplayable rules out commands that act on the server, such as DEBUG and SHUTDOWN.
func isReplayable(command *Command) bool {
	return command.Flags&(spec.Admin|spec.Write) != spec.Admin
}

// recordExpiry records that the key is about to be deleted because it is due.
func (k *Key) recordExpiry() {
	if c := k.ctx; c.journal != nil {
		c.record(k.DB().Index(), c.ownForms.begin("DEL").Args(k.Name()).args)
		c.ownForms.clear()
	}
}

// FieldExpiring notes the name of a field that is being removed because it is due. FieldsExpired
// must follow.
func (k *Key) FieldExpiring(field []byte) {
	c := k.ctx
	k.NoteField(field)
	if c.journal == nil {
		return
	}
	if len(c.ownForms.args) == 0 {
		c.ownForms.begin("HDEL").Args(k.Name())
	}
	c.ownForms.Copy(field)
}

func (k *Key) recordFieldExpiry() {
	if c := k.ctx; len(c.ownForms.args) > 0 {
		c.record(k.DB().Index(), c.ownForms.args)
		c.ownForms.clear()
	}
}
