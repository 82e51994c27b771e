package keyspace

import (
	"miniredisd/internal/arena"
	"miniredisd/object"
)

// Freeing ten million elements takes a good part of a second, so nothing large is freed at once.
// A flushed database, or a large value whose key is gone, is set aside, and Reclaim frees it a
// step at a time. (Redis gives such work to another thread, if asked to.)
//
// Busy clients can make garbage faster than the background frees it: each ZUNION of a large set
// does. So before adding more, a command frees as much as has been allocated since the garbage
// began to wait. That costs no more than the allocating did, and a run of deletions pays nothing.
type garbage struct {
	dbs     []*DB
	values  []arena.Ref // entries that are in no table
	ceiling int64       // the arena's size when there was last no garbage
	freed   int64       // keys and values, since TakeReclaimed

	refs         []arena.Ref
	entry, spare object.Object
}

func (g *garbage) pending() bool { return len(g.values)+len(g.dbs) > 0 }

// keepUp must come before a command adds to the garbage.
func (ks *Keyspace) keepUp() {
	g := &ks.garbage
	for g.pending() && ks.heap.Arena.Used() > g.ceiling {
		ks.Reclaim()
	}
	if !g.pending() {
		g.ceiling = ks.heap.Arena.Used()
	}
}

// Flush empties a database at once, however large.
func (ks *Keyspace) Flush(db *DB) {
	if ks.dbs[db.index] != db {
		return // It has been flushed already, and must not be freed twice.
	}
	ks.keepUp()
	ks.dbs[db.index], ks.held = nil, append(ks.held, db)
	if db.Owed() == 0 {
		ks.release(db)
	}
}

// discardValue frees an entry's value, or sets it aside. The entry must be reused or freed next.
func (ks *Keyspace) discardValue(o *object.Object) {
	if o.FreeValue() {
		ks.keepUp()
		ks.setAside(o)
	}
}

func (ks *Keyspace) setAside(o *object.Object) {
	g := &ks.garbage
	g.spare.Create(&ks.heap, nil, object.NoDeadline, o.ValueSize(), nil)
	g.spare.PutMoved(o)
	g.values = append(g.values, g.spare.Ref())
}

// Reclaim frees a bounded amount of discarded data, and reports whether more is left.
func (ks *Keyspace) Reclaim() (more bool) {
	g := &ks.garbage
	if len(g.values) > 0 {
		ks.reclaimValue()
	} else if len(g.dbs) > 0 {
		ks.reclaimEntries()
	}
	return g.pending()
}

func (ks *Keyspace) reclaimValue() {
	g := &ks.garbage
	last := len(g.values) - 1
	g.entry.Open(&ks.heap, g.values[last], nil)
	if g.entry.FreeValue() {
		g.values[last] = g.entry.Ref()
		return
	}
	ks.heap.Arena.Free(g.entry.Ref())
	g.values = g.values[:last]
	g.freed++
}

func (ks *Keyspace) reclaimEntries() {
	const entriesPerStep = 64
	g := &ks.garbage
	last, more := len(g.dbs)-1, true
	for g.refs = g.refs[:0]; more && len(g.refs) < entriesPerStep; {
		g.refs, more = g.dbs[last].table.Dismantle(g.refs)
	}
	if !more {
		g.dbs[last] = nil
		g.dbs = g.dbs[:last]
	}
	for _, ref := range g.refs {
		if g.entry.Open(&ks.heap, ref, nil); g.entry.FreeValue() {
			ks.setAside(&g.entry)
		} else {
			g.freed++
		}
		ks.heap.Arena.Free(g.entry.Ref())
	}
}

// Unreclaimed returns the number of discarded keys and values that are still to be freed.
func (ks *Keyspace) Unreclaimed() int {
	n := len(ks.garbage.values)
	for _, db := range ks.garbage.dbs {
		n += db.Len()
	}
	return n
}

// TakeReclaimed returns the number of those that have been freed since the last call.
func (ks *Keyspace) TakeReclaimed() (n int64) {
	n, ks.garbage.freed = ks.garbage.freed, 0
	return n
}

// NewLoose makes o an empty collection that is in no database. Key.Take or FreeLoose ends that.
func (ks *Keyspace) NewLoose(o *object.Object, t object.Type) {
	o.Create(&ks.heap, nil, object.NoDeadline, 0, nil)
	o.PutEmpty(t)
}

// FreeLoose frees an entry that is in no database.
func (ks *Keyspace) FreeLoose(o *object.Object) {
	ks.discardValue(o)
	ks.heap.Arena.Free(o.Ref())
	o.Close()
}
