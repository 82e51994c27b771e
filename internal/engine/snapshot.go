package engine

import (
	"miniredisd/internal/config"
	"miniredisd/internal/snapshot"
	"miniredisd/persist/rdb"
)

// One snapshot runs at a time. The background takes it a step further, and every change to a key
// lets it have the old value first.
type snapshotting struct {
	running *snapshot.Snapshot
	ended   func(c *Ctx, err error)
}

// Snapshot returns the snapshot that is running, or nil.
func (c *Ctx) Snapshot() *snapshot.Snapshot { return c.Engine.snapshot.running }

// StartSnapshot begins to write the data as it is now. None may be running, and no key may be
// open. When it is over, ended is called under the lock.
func (c *Ctx) StartSnapshot(to snapshot.Destination, ended func(c *Ctx, err error), aux ...rdb.Aux) {
	c.startSnapshot(to, ended, snapshot.Options{Aux: aux})
}

// StartCommandSnapshot is StartSnapshot for a file of commands rather than an RDB.
func (c *Ctx) StartCommandSnapshot(to snapshot.Destination, ended func(c *Ctx, err error)) {
	c.startSnapshot(to, ended, snapshot.Options{Encoder: rdb.Encoder{Commands: true}})
}

func (c *Ctx) startSnapshot(to snapshot.Destination, ended func(c *Ctx, err error), options snapshot.Options) {
	e := c.Engine
	options.Encoder.Now, options.Encoder.Compress = c.Now, e.Config().RDBCompression
	if order := e.Config().MaxMemoryPolicy.Order(); order == config.ByUse || order == config.ByChange || order == config.ByFrequency {
		options.Encoder.Meter = e.Meter()
	}
	options.Libraries = c.Libraries()
	e.snapshot = snapshotting{snapshot.Start(e.Keyspace, to, options), ended}
	e.updateGate()
}

// FinishSnapshot waits for the running snapshot, if any, and returns its result.
func (c *Ctx) FinishSnapshot() error {
	if c.Snapshot() == nil {
		return nil
	}
	err := c.Snapshot().Finish()
	c.endSnapshot(err)
	return err
}

// CancelSnapshot abandons the running snapshot, if any, and waits until another can start.
func (c *Ctx) CancelSnapshot() {
	if c.Snapshot() != nil {
		c.Snapshot().Cancel()
		_ = c.FinishSnapshot() // Whoever started it is told.
	}
}

func (c *Ctx) endSnapshot(err error) {
	ended := c.Engine.snapshot.ended
	c.Engine.snapshot = snapshotting{}
	c.Engine.updateGate()
	c.ReadClock()
	ended(c, err)
}

func (c *Ctx) stepSnapshot() (more bool) {
	s := c.Snapshot()
	if s == nil || s.Step() {
		return s != nil
	}
	if over, err := s.Result(); over {
		c.endSnapshot(err)
	}
	return false
}

// owed reports whether the running snapshot has yet to write the key.
func (k *Key) owed() bool {
	return k.ctx.Snapshot() != nil && k.Exists() && k.DB().Owes(&k.Object)
}

// preserve must come before any change to the key.
func (k *Key) preserve() {
	if k.owed() {
		k.ctx.Snapshot().Preserve(k.DB(), &k.Object)
	}
}

// preserveToDelete is preserve for a key that is about to be deleted. That never takes long, as a
// large value is left to the snapshot.
func (k *Key) preserveToDelete() {
	if k.owed() && k.ctx.Snapshot().IsLarge(&k.Object) {
		k.ctx.Snapshot().Adopt(k.DB(), &k.Object)
	} else {
		k.preserve()
	}
}

// awaitsSnapshot reports whether a request names a large value that the snapshot has yet to
// write, and if so takes that a step further. Only this client then waits for it.
func (c *Ctx) awaitsSnapshot(command *Command) (waits bool) {
	s, firstKey := c.Snapshot(), c.nextKey
	for i := range command.Keys {
		run := &command.Keys[i]
		for at, last := run.Locate(c.args); at <= last; at += run.Step {
			if k := c.find(c.DB(), c.args[at]); k.owed() && s.IsLarge(&k.Object) {
				s.Hurry(k.DB(), &k.Object)
				waits = true
			}
			c.CloseKeys()
		}
	}
	if c.nextKey = firstKey; c.prefetchStart > firstKey {
		c.prefetchEnd = 0 // Prefetching has moved past the request's first keys.
	}
	if waits {
		s.Step()
	}
	return waits
}
