package engine

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/arena"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// Keys and hash fields expire in two ways: when a command opens them, and when the background
// sweep finds them. Both come through expireIfDue, and commit like any other change.

// tidyUpTo is the largest hash whose expired fields are removed as a command opens it. A larger
// one could have millions due, so it hides them until the sweep has removed them.
const tidyUpTo = 1024

func (c *Ctx) isDue(o *object.Object) bool {
	deadline := o.Deadline()
	return deadline != object.NoDeadline && deadline < c.Horizon
}

// expireIfDue deletes a key whose deadline has passed, or else a small hash's fields whose have.
func (k *Key) expireIfDue() {
	if !k.ctx.Engine.keepsExpired() {
		k.removeDue()
	} else if k.ctx.isDue(&k.Object) {
		k.Close() // It is hidden, and stays.
	}
}

// keepsExpired reports whether what is due must stay until something is written in its place.
func (e *Engine) keepsExpired() bool { return e.paused() }

// removeHidden makes way for a write to a key that expireIfDue may have hidden.
func (k *Key) removeHidden() {
	if k.DB().Open(&k.Key, k.ctx.Engine.hasher.Sum(k.Name()), k.Name(), 0); k.Exists() {
		k.removeDue()
	}
}

func (k *Key) removeDue() {
	if k.ctx.isDue(&k.Object) {
		k.ctx.Engine.Stats.ExpiredKeys++
		k.discard("expired")
		return
	}
	for now := k.ctx.Horizon; k.hasFieldsDue(now); {
		switch h := hash.Of(k.Value()); {
		case h.AllDue(now): // Deleting the key takes no time, however large it is.
			k.FieldsExpired(h.Len())
			k.discard("del")
		case h.Len() <= tidyUpTo:
			k.expireFields()
		default:
			return
		}
	}
}

// discard deletes a key that is due or evicted. Unlike Delete, it is no doing of the command's.
func (k *Key) discard(event Event) {
	k.preserveToDelete()
	k.recordExpiry()
	k.Key.Delete()
	k.commit(event)
}

func (k *Key) hasFieldsDue(now int64) bool {
	return k.Exists() && k.FieldsExpire() && hash.Of(k.Value()).Earliest() < now
}

// expireFields removes a bounded number of expired fields.
func (k *Key) expireFields() {
	k.preserve()
	removed := hash.Of(k.Value()).ExpireSome(k.ctx.Horizon, k.FieldExpiring)
	k.FieldsExpired(removed)
	if removed == 0 {
		k.NoteFieldDeadlines()
	}
}

// FieldsExpired commits the removal of so many expired fields, if any.
func (k *Key) FieldsExpired(n int) {
	if n > 0 {
		k.ctx.Engine.Stats.ExpiredFields += int64(n)
		k.recordFieldExpiry()
		k.commit("hexpired") // Expiring is no use of the key.
	}
}

// expire opens an entry that is due, just as a client would, and returns a measure of the work
// that took and whether the sweep should stay with it. It closes all keys.
func (c *Ctx) expire(db *keyspace.DB, ref arena.Ref) (work int64, more bool) {
	fieldsBefore := c.Engine.Stats.ExpiredFields
	k := c.openEntry(db, ref, db.Hash(ref))
	busy := k.owed() && c.Snapshot().IsLarge(&k.Object) // It hides its due fields meanwhile.
	if !busy && k.hasFieldsDue(c.Now.Expiry) {
		k.expireFields()
	}
	// A busy hash has more fields due every millisecond. Waiting for those would never end.
	if more = !busy && k.hasFieldsDue(c.Engine.background.sweep.began); k.Exists() {
		db.Postpone(k.Ref())
	}
	c.closeEntry()
	return 1 + c.Engine.Stats.ExpiredFields - fieldsBefore, more
}

// A sweep is a pass over all the databases. One starts at each tick, unless one is running.
type sweep struct {
	running, paused bool
	db, cursor      int
	shrank          bool  // the table, which moves entries to behind the cursor
	began           int64 // in expiry time; zero before the first step
}

// sweep removes what has expired in one database, or as much of it as makes a step.
func (e *Engine) sweep() (more bool) {
	const workPerStep = 4096
	s, c := &e.background.sweep, &e.ctx
	if !s.running || s.paused || e.keepsExpired() || e.gate.loading { // What is replayed next may need a key that is due.
		return false
	}
	db := e.Keyspace.NextInUse(s.db)
	if db == nil {
		*s = sweep{}
		return false
	}

	if c.ReadClock(); s.began == 0 {
		s.began = c.Now.Expiry
	}
	var next int
	next, c.refs = db.Sweep(s.cursor, c.Now.Expiry, c.refs[:0])
	keys, fields := e.Stats.ExpiredKeys, e.Stats.ExpiredFields
	budget, unfinished, buckets := int64(workPerStep), false, db.Buckets()
	for _, ref := range c.refs {
		if budget <= 0 {
			db.Postpone(ref)
			unfinished = true
			continue
		}
		work, more := c.expire(db, ref)
		budget, unfinished = budget-work, unfinished || more
	}
	e.Stats.SweptKeys += e.Stats.ExpiredKeys - keys
	e.Stats.SweptFields += e.Stats.ExpiredFields - fields

	if s.db, s.shrank = db.Index(), s.shrank || db.Buckets() < buckets; !unfinished {
		s.advance(next)
	}
	return true
}

// advance goes on to a cursor. After the last it goes on to the next database, or else over this
// one again for what it may have missed.
func (s *sweep) advance(cursor int) {
	if s.cursor = cursor; cursor != 0 {
		return
	}
	if !s.shrank {
		s.db++
	}
	s.shrank = false
}

// SetSweeping switches the background removal of expired keys on or off.
func (c *Ctx) SetSweeping(on bool) { c.Engine.background.sweep.paused = !on }
