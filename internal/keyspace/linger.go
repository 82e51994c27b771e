package keyspace

import (
	"miniredisd/internal/arena"
	"miniredisd/object"
)

// What is deleted while a snapshot is owed it lingers in memory. Eviction must know how much that
// is, or it would make up for it with keys that are still wanted.
//
// An orphan is weighed as it is deleted. Nothing knows the size of a database, so one that has been
// flushed is weighed bucket by bucket, and only if memory runs short.
type lingering struct {
	bytes   int64
	cursor  int
	weighed bool
}

// Lingering returns the bytes that are known to be kept only for the snapshot.
func (ks *Keyspace) Lingering() (bytes int64) {
	for _, dbs := range [...][]*DB{ks.dbs, ks.held} {
		for _, db := range dbs {
			if db != nil {
				bytes += db.debt.lingering.bytes
			}
		}
	}
	return bytes
}

// Shed frees a little of what has been deleted or, if it must linger, weighs it. It reports
// whether there was anything to do.
func (ks *Keyspace) Shed() bool {
	if ks.garbage.pending() {
		ks.Reclaim()
		return true
	}
	for _, db := range ks.held {
		if !db.debt.lingering.weighed {
			db.weighSome()
			return true
		}
	}
	return false
}

func (db *DB) weighSome() {
	const entriesPerStep = 64
	l := &db.debt.lingering
	var room [2 * entriesPerStep]arena.Ref
	refs := room[:0]
	for !l.weighed && len(refs) < entriesPerStep {
		if l.cursor, refs = db.Bucket(l.cursor, refs); l.cursor == 0 {
			l.bytes, l.weighed = l.bytes+int64(db.overhead()), true
		}
	}
	var o object.Object
	for _, ref := range refs {
		db.Peek(&o, ref)
		l.bytes += int64(o.Footprint())
	}
}
