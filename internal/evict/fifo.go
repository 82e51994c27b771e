package evict

import "miniredisd/internal/keyspace"

// oldest is Next for a FIFO policy. Keys from before the policy are in no queue, and are older
// than all that are. After them comes the key with the lowest serial number at the head of a queue.
func (c *Chooser) oldest(ks *keyspace.Keyspace) (v Victim, possible bool) {
	lowest := uint64(none)
	for db := range ks.InUse() {
		if queued := db.Queued(c.volatile); queued < db.Count(c.volatile) {
			c.poolUnqueued(db)
			return c.takeFromPool(ks), true
		} else if queued > 0 && db.FirstSerial(c.volatile) < lowest {
			v.DB, lowest = db, db.FirstSerial(c.volatile)
		}
	}
	if v.DB == nil {
		return v, false
	}
	v.Hash = v.DB.OpenFirst(&c.entry, c.volatile)
	v.Ref = c.entry.Ref()
	return v, true
}

// poolUnqueued takes every such key that the hand passes, so one lap of the table finds them all.
func (c *Chooser) poolUnqueued(db *keyspace.DB) {
	c.refs = db.Sample(4*poolSize, c.volatile, c.refs[:0])
	for _, ref := range c.refs {
		hash := db.Hash(ref)
		if db.Peek(&c.entry, ref); !db.InQueue(&c.entry, hash) {
			c.addToPool(db, &c.entry, hash)
		}
	}
}
