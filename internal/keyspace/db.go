package keyspace

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"

	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// A DB is one numbered database.
type DB struct {
	keyspace       *Keyspace
	index          int
	header         hashtable.Header
	debt           debt
	table          hashtable.Table
	deadlines      deadlineTotals
	expiringHashes int // those with field deadlines
	queue          queue
	hand           int // the bucket that Sample takes next

	// departures counts the blocks that have ceased to be entries of this database.
	departures uint64
}

func newDB(ks *Keyspace, index int) *DB {
	db := &DB{keyspace: ks, index: index}
	db.table = hashtable.Table{
		Header: &db.header, Arena: ks.heap.Arena, Hasher: ks.heap.Hasher,
		KeyAt: object.KeyOffset, DeadlineOf: object.DueAt,
	}
	return db
}

// Index returns the database's number.
func (db *DB) Index() int { return db.index }

// Len returns the number of keys, with those that are due but not yet removed.
func (db *DB) Len() int { return db.header.Len() }

// overhead returns the bytes that the table and the queue take, apart from the entries.
func (db *DB) overhead() int { return db.table.Footprint() + db.queue.blocks*chunkSize }

// Open makes k the key with a name and its hash, whether or not it exists. The name must stay
// unchanged while k is in use. A guess from Guesses, or zero, may save searching the table.
func (db *DB) Open(k *Key, hash uint64, name []byte, guess arena.Ref) {
	k.db, k.hash, k.name, k.unqueued = db, hash, name, false
	if guess != 0 {
		if k.Open(&db.keyspace.heap, guess, db); bytes.Equal(k.Key(), name) {
			return
		}
	}
	if ref := db.table.Find(hash, name); ref != 0 {
		k.Open(&db.keyspace.heap, ref, db)
	} else {
		k.Close()
	}
}

// Name returns the key of an entry that All, Scan, Random or Sweep gave, in place.
func (db *DB) Name(ref arena.Ref) []byte { return db.table.Key(ref) }

// Peek opens an entry that All, Scan, Random or Sweep gave, for reading.
func (db *DB) Peek(o *object.Object, ref arena.Ref) { o.Open(&db.keyspace.heap, ref, nil) }

// Moved implements arena.Owner, for entries that change size.
func (db *DB) Moved(from, to arena.Ref) {
	db.departures++
	db.table.Replace(db.table.Hash(to), from, to)
}

// Scan appends a few entries and returns the next cursor. See hashtable.Table.Scan.
func (db *DB) Scan(cursor uint64, refs []arena.Ref) (next uint64, _ []arena.Ref) {
	return db.table.Scan(cursor, refs)
}

// All yields every entry. The database must not change meanwhile.
func (db *DB) All() iter.Seq[arena.Ref] { return db.table.All() }

// Random returns an entry picked at random, or zero if there is none.
func (db *DB) Random(random *rand.Rand) arena.Ref { return db.table.Random(random) }

// Sweep appends some entries that are due, which the caller must delete or postpone, and returns
// the next cursor. See hashtable.Table.SweepSome.
func (db *DB) Sweep(cursor int, now int64, due []arena.Ref) (next int, _ []arena.Ref) {
	const enough = 256 // Deleting them takes a fraction of a millisecond.
	return db.table.SweepSome(cursor, now, enough, due)
}

// Buckets returns the size of the table.
func (db *DB) Buckets() int { return db.header.Buckets() }

// Postpone has a later sweep find an entry again, when it is next due.
func (db *DB) Postpone(ref arena.Ref) {
	db.table.NoteDeadline(db.table.Hash(ref), object.DueAt(db.table.Arena.Bytes(ref)))
}

// ExpiringHashes returns the number of hashes in which some field has a deadline.
func (db *DB) ExpiringHashes() int { return db.expiringHashes }

// Volatile returns the number of keys with a deadline, and the mean of those deadlines.
func (db *DB) Volatile() (count int, mean int64) { return db.deadlines.count, db.deadlines.mean() }

// check verifies the database and returns the bytes that it owns.
func (db *DB) check() (int64, error) {
	if err := errors.Join(db.table.Check(), db.checkQueue()); err != nil {
		return 0, err
	}
	size := int64(db.overhead())
	var deadlines deadlineTotals
	var entry object.Object
	expiringHashes, owed := 0, 0
	for ref := range db.table.All() {
		db.Peek(&entry, ref)
		if err := entry.Check(); err != nil {
			return 0, err
		}
		size += int64(entry.Footprint())
		deadlines.change(object.NoDeadline, entry.Deadline())
		if db.Owes(&entry) {
			owed++
		}
		if earliestField(&entry) != hashtable.Never {
			expiringHashes++
		}
	}
	for ref := range db.debt.orphans {
		db.Peek(&entry, ref)
		size += int64(entry.Footprint())
	}
	if owed += len(db.debt.orphans); owed != db.debt.entries {
		return 0, fmt.Errorf("keyspace: %d entries are owed to a snapshot, but %d are recorded", owed, db.debt.entries)
	}
	if expiringHashes != db.expiringHashes {
		return 0, fmt.Errorf("keyspace: %d hashes have field deadlines, but %d are recorded", expiringHashes, db.expiringHashes)
	}
	if deadlines != db.deadlines {
		return 0, fmt.Errorf("keyspace: the deadlines total %v, but %v is recorded", deadlines, db.deadlines)
	}
	return size, nil
}
