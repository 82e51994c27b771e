package engine

import (
	"iter"

	"miniredisd/internal/keyspace"
)

// A Storage keeps the data in files. The engine calls it under its lock.
type Storage interface {
	// Tick is called hz times a second.
	Tick(c *Ctx)
	// Configure acts on settings that have just changed. After an error they are changed back.
	Configure(c *Ctx) error
	// Flushed is called when FLUSHALL has emptied every database.
	Flushed(c *Ctx)
	// Transacted is called when a transaction has run. An error takes the place of its reply.
	Transacted(c *Ctx) error
	// Report yields the fields of INFO persistence.
	Report(c *Ctx) iter.Seq2[string, string]
	// PrepareToStop makes the files ready for the server to stop. After an error it goes on running.
	PrepareToStop(c *Ctx, save SaveChoice) error
}

// A SaveChoice says whether to write a snapshot before stopping.
type SaveChoice int

// The choices.
const (
	SaveIfConfigured SaveChoice = iota // if there are save points
	Save
	NoSave
)

// Locked calls f under the engine's lock, with a context that has no client. A panic crashes the
// engine and goes on to the caller, who may use Guard.
func (e *Engine) Locked(f func(c *Ctx)) {
	e.lockWhenIdle()
	defer e.unlockAndPassOn()
	f(e.clientless())
}

func (e *Engine) clientless() *Ctx {
	c := &e.ctx
	c.Client, c.Reply, c.nextKey = nil, nil, c.keysEnd
	c.ReadClock()
	return c
}

// NewKeyspace returns an empty keyspace that could replace the engine's. It can be filled without
// the lock.
func (c *Ctx) NewKeyspace() *keyspace.Keyspace {
	e := c.Engine
	return keyspace.New(e.Keyspace.Arena().Sibling(), e.hasher, e.Keyspace.Databases())
}

// ReplaceKeyspace frees all the data and puts other data in its place. No snapshot may be running.
func (c *Ctx) ReplaceKeyspace(ks *keyspace.Keyspace) {
	e := c.Engine
	for db := range ks.Databases() {
		c.touchWatches(db, db)
	}
	e.Keyspace.Close()
	e.Keyspace, e.background.sweep.db, e.background.sweep.cursor = ks, 0, 0
	for db := range ks.Databases() {
		c.touchWatches(db, db)
		c.dbChanged(db)
	}
}
