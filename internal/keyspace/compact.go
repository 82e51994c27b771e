package keyspace

import (
	"bytes"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// A round of compaction is one drain of the arena (see arena.Drain), fed by one walk over every
// key and every block that its value owns.
//
// Going the other way, from a sparse page to the owners of its blocks, would skip the blocks that
// stay. But only an entry says whose it is: a long string or a hash's field would need a
// reference back, five bytes more for each. The walk needs none, and a round starts only when it
// can empty a good share of the arena, so its cost for each byte gained is bounded.
//
// Between steps a round holds no reference to any block, only cursors and names.
type round struct {
	drain  *arena.Drain // nil between rounds
	dbs    []*DB        // those that the walk has yet to finish, wherever they are swapped to
	cursor uint64
	large  []bookmark // collections in the first of them that need further steps

	key     Key
	scratch datatypes.Cursor
}

// A bookmark is a place in a collection.
type bookmark struct {
	name []byte
	of   object.Type
	at   datatypes.Cursor
}

// A Pin reports whether an entry and its value must stay where they are.
type Pin func(*object.Object) bool

// BeginCompacting starts a round. None may be running.
func (ks *Keyspace) BeginCompacting() {
	ks.round = round{drain: ks.heap.Arena.NewDrain(), dbs: slices.Collect(ks.InUse())}
}

// Drain returns the running round's drain, for its figures.
func (ks *Keyspace) Drain() *arena.Drain { return ks.round.drain }

// Compacting reports whether a round is running.
func (ks *Keyspace) Compacting() bool { return ks.round.drain != nil }

// Compact takes the running round one bounded step further, and reports whether more is left. No
// key may be open. pinned is asked only about entries that are owed to a snapshot.
func (ks *Keyspace) Compact(pinned Pin) (more bool) {
	const workPerStep = 512 // some tens of microseconds
	r := &ks.round
	switch {
	case r.drain.Choose():
	case len(r.dbs) > 0 && !r.drain.Dry():
		for r.drain.BeginStep(workPerStep); len(r.dbs) > 0 && !r.drain.Spent(); {
			r.advance(pinned)
		}
	case !r.drain.Reopen():
		*r = round{}
	}
	return ks.Compacting()
}

// CutCompactingShort has the running round, if any, move nothing more. It still needs its last steps.
func (ks *Keyspace) CutCompactingShort() { ks.round.dbs = nil }

func (r *round) advance(pinned Pin) {
	db := r.dbs[0]
	switch {
	case db.keyspace.dbs[db.index] != db: // It has been flushed.
		r.cursor, r.large = 0, nil
	case len(r.large) > 0:
		r.resume(db, pinned)
	default:
		var room hashtable.RelocateRoom
		var refs []arena.Ref
		r.cursor, refs = db.table.Relocate(r.drain, r.cursor, room[:0])
		for _, ref := range refs {
			r.visit(db, ref, pinned)
		}
	}
	if r.cursor == 0 && len(r.large) == 0 {
		r.dbs[0], r.dbs = nil, r.dbs[1:]
	}
}

// visit moves an entry, and as much of its value as the step allows.
func (r *round) visit(db *DB, ref arena.Ref, pinned Pin) {
	o := &r.key.Object
	reachesOut := object.ReachesOut(db.table.Arena.Bytes(ref))
	wanted := r.drain.Wants(ref)
	if !wanted && !reachesOut {
		return
	}
	if db.Peek(o, ref); db.Owes(o) && pinned(o) {
		return
	}
	if wanted {
		to := r.drain.Move(ref)
		db.Moved(ref, to)
		db.Peek(o, to)
	}
	if r.scratch = (datatypes.Cursor{}); o.Relocate(r.drain, &r.scratch) {
		r.large = append(r.large, bookmark{bytes.Clone(o.Key()), o.Type(), r.scratch})
	}
}

// resume goes on with the last bookmark, if its key still holds such a collection.
func (r *round) resume(db *DB, pinned Pin) {
	last := len(r.large) - 1
	b, k := &r.large[last], &r.key
	db.Open(k, db.table.Hasher.Sum(b.name), b.name, 0)
	movable := k.Exists() && k.Type() == b.of && (!db.Owes(&k.Object) || !pinned(&k.Object))
	if !movable || !k.Relocate(r.drain, &b.at) {
		r.large = r.large[:last]
	}
}
