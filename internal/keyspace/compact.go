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

	tally   *Tally
	pinned  Pin
	key     Key
	scratch datatypes.Cursor
}

// A bookmark is a place in a collection.
type bookmark struct {
	name  []byte
	of    object.Type
	at    datatypes.Cursor
	moved bool // something of its key has been
}

// A Tally counts what rounds have moved, and what they have looked at and left.
type Tally struct{ BlocksMoved, BlocksKept, KeysMoved, KeysKept int64 }

func (t *Tally) countKey(moved bool) {
	if moved {
		t.KeysMoved++
	} else {
		t.KeysKept++
	}
}

// A Pin reports whether an entry that is owed to a snapshot must stay where it is, with its value.
type Pin func(*object.Object) bool

// BeginCompacting starts a round. None may be running.
func (ks *Keyspace) BeginCompacting(pinned Pin, tally *Tally) {
	ks.round = round{drain: ks.heap.Arena.NewDrain(), dbs: slices.Collect(ks.InUse()), pinned: pinned, tally: tally}
}

// Drain returns the running round's drain, for its figures.
func (ks *Keyspace) Drain() *arena.Drain { return ks.round.drain }

// Compacting reports whether a round is running.
func (ks *Keyspace) Compacting() bool { return ks.round.drain != nil }

// Compact takes the running round one bounded step further, and reports whether more is left. No
// key may be open.
func (ks *Keyspace) Compact() (more bool) {
	const workPerStep = 512 // some tens of microseconds
	r := &ks.round
	switch {
	case r.drain.Choose():
	case len(r.dbs) > 0 && !r.drain.Dry():
		moved, kept := r.drain.Moved, r.drain.Kept
		for r.drain.BeginStep(workPerStep); len(r.dbs) > 0 && !r.drain.Spent(); {
			r.advance()
		}
		r.tally.BlocksMoved += r.drain.Moved - moved
		r.tally.BlocksKept += r.drain.Kept - kept
	case !r.drain.Reopen():
		*r = round{}
	}
	return ks.Compacting()
}

// CutCompactingShort has the running round, if any, move nothing more. It still needs its last steps.
func (ks *Keyspace) CutCompactingShort() { ks.round.dbs = nil }

func (r *round) advance() {
	db := r.dbs[0]
	switch {
	case db.keyspace.dbs[db.index] != db: // It has been flushed.
		r.cursor, r.large = 0, nil
	case len(r.large) > 0:
		r.resume(db)
	case r.cursor == 0 && db.queue.relocate(r.drain):
		return
	default:
		var room hashtable.RelocateRoom
		var refs []arena.Ref
		r.cursor, refs = db.table.Relocate(r.drain, r.cursor, room[:0])
		for _, ref := range refs {
			r.visit(db, ref)
		}
	}
	if r.cursor == 0 && len(r.large) == 0 {
		r.dbs[0], r.dbs = nil, r.dbs[1:]
	}
}

// visit moves an entry, and as much of its value as the step allows.
func (r *round) visit(db *DB, ref arena.Ref) {
	wanted := r.drain.Wants(ref)
	if !wanted && !object.ReachesOut(db.table.Arena.Bytes(ref)) {
		r.tally.KeysKept++
		return
	}
	o, before := &r.key.Object, r.drain.Moved
	if db.Peek(o, ref); !r.mayMove(db, o) {
		r.tally.KeysKept++
		return
	}
	if wanted {
		to := r.drain.Move(ref)
		db.Moved(ref, to)
		db.Peek(o, to)
	}
	if r.scratch = (datatypes.Cursor{}); o.Relocate(r.drain, &r.scratch) {
		r.large = append(r.large, bookmark{bytes.Clone(o.Key()), o.Type(), r.scratch, r.drain.Moved > before})
	} else {
		r.tally.countKey(r.drain.Moved > before)
	}
}

// resume goes on with the last bookmark, if its key still holds such a collection.
func (r *round) resume(db *DB) {
	last := len(r.large) - 1
	b, k, before := &r.large[last], &r.key, r.drain.Moved
	db.Open(k, db.table.Hasher.Sum(b.name), b.name, 0)
	more := k.Exists() && k.Type() == b.of && r.mayMove(db, &k.Object) && k.Relocate(r.drain, &b.at)
	if b.moved = b.moved || r.drain.Moved > before; !more {
		r.tally.countKey(b.moved)
		r.large = r.large[:last]
	}
}

func (r *round) mayMove(db *DB, o *object.Object) bool { return !db.Owes(o) || !r.pinned(o) }
