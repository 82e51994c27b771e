package keyspace

import (
	"slices"

	"miniredisd/internal/arena"
	"miniredisd/object"
)

// A snapshot must meet each entry that existed at its instant exactly once, and no other. Such an
// entry is owed to it until then. One bit in every entry, its mark, says which: an entry is owed
// if its mark differs from the keyspace's. Flipping the keyspace's mark therefore makes every
// entry owed at once, and those created later, which take the new mark, are not.

// A debt is what a database owes the running snapshot.
type debt struct {
	entries int
	index   int                // the database's number at the snapshot's instant
	orphans map[arena.Ref]bool // entries that were deleted while owed, and are now in no table

	lingering lingering
}

// Capture makes every entry owed, and returns the databases that have any. Nothing may be owed yet.
func (ks *Keyspace) Capture() []*DB {
	ks.mark = !ks.mark
	dbs := slices.Collect(ks.InUse())
	for _, db := range dbs {
		db.debt = debt{entries: db.Len(), index: db.index, orphans: map[arena.Ref]bool{}}
	}
	return dbs
}

// Owes reports whether an entry of the database is owed. It must not change until it is settled.
func (db *DB) Owes(o *object.Object) bool { return o.Mark() != db.keyspace.mark }

// Owed returns the number of entries that are owed.
func (db *DB) Owed() int { return db.debt.entries }

// CapturedIndex returns the number that the database had when it was captured.
func (db *DB) CapturedIndex() int { return db.debt.index }

// Settle records that the snapshot is done with an entry. That frees one that has been deleted.
func (db *DB) Settle(o *object.Object) {
	o.SetMark(db.keyspace.mark)
	if db.debt.orphans[o.Ref()] {
		delete(db.debt.orphans, o.Ref())
		db.debt.lingering.bytes -= int64(o.Footprint())
		db.keyspace.FreeLoose(o)
	}
	if db.debt.entries--; db.debt.entries == 0 {
		db.keyspace.release(db)
	}
}

// Bucket appends the entries of one bucket, and returns the number of the next. After the last
// comes the first. Unlike Scan, a pass can miss entries if the table shrinks, but it reads memory
// in order, and a snapshot knows when it has met everything.
func (db *DB) Bucket(index int, refs []arena.Ref) (next int, _ []arena.Ref) {
	return db.table.Bucket(index, refs)
}

// Flushed reports whether the database has been emptied, and is kept only for the snapshot.
func (db *DB) Flushed() bool { return slices.Contains(db.keyspace.held, db) }

// release lets a flushed database be freed, now that it owes nothing.
func (ks *Keyspace) release(db *DB) {
	if i := slices.Index(ks.held, db); i >= 0 {
		ks.held = slices.Delete(ks.held, i, i+1)
		db.DropQueue()
		ks.garbage.dbs = append(ks.garbage.dbs, db)
	}
}

// Forgive lets a flushed database be freed, although it owes entries that are in its table.
func (db *DB) Forgive() { db.keyspace.release(db) }
