// Package keyspace holds the data: numbered databases of entries, in one arena.
//
// It stores deadlines and finds the keys that are due, but it reads no clock and tells nobody of
// a change. Deciding that a key has expired, and everything that follows from a change, is the
// engine's job.
package keyspace

import (
	"fmt"
	"iter"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// A Keyspace is a set of databases.
type Keyspace struct {
	heap    datatypes.Heap
	dbs     []*DB // each made on first use
	garbage garbage
	round   round // of compaction

	mark bool  // of the entries that are not owed to a snapshot
	held []*DB // flushed, but owing entries to a snapshot
}

// New returns an empty keyspace, which owns the arena from now on.
func New(a *arena.Arena, hasher *hashtable.Hasher, databases int) *Keyspace {
	return &Keyspace{heap: datatypes.Heap{Arena: a, Hasher: hasher}, dbs: make([]*DB, databases)}
}

// Arena returns the arena that holds the data.
func (ks *Keyspace) Arena() *arena.Arena { return ks.heap.Arena }

// Databases returns the number of databases.
func (ks *Keyspace) Databases() int { return len(ks.dbs) }

// DB returns a database. The result is out of date after Flush.
func (ks *Keyspace) DB(index int) *DB {
	if ks.dbs[index] == nil {
		ks.dbs[index] = newDB(ks, index)
	}
	return ks.dbs[index]
}

// NextInUse returns the first database from a number on that holds keys, or nil.
func (ks *Keyspace) NextInUse(index int) *DB {
	for _, db := range ks.dbs[index:] {
		if db != nil && db.Len() > 0 {
			return db
		}
	}
	return nil
}

// InUse yields the databases that hold keys, in order.
func (ks *Keyspace) InUse() iter.Seq[*DB] {
	return func(yield func(*DB) bool) {
		for db := ks.NextInUse(0); db != nil && yield(db); {
			db = ks.NextInUse(db.index + 1)
		}
	}
}

// Overhead returns the bytes that a database's table takes, apart from its entries.
func (db *DB) Overhead() int { return db.overhead() }

// Swap exchanges the contents of two databases.
func (ks *Keyspace) Swap(i, j int) {
	a, b := ks.DB(i), ks.DB(j)
	ks.dbs[i], ks.dbs[j] = b, a
	a.index, b.index = j, i
}

// Check verifies every structure, and that they account for each byte in use: nothing has
// leaked, and nothing is owned twice. It finishes any reclaiming first.
func (ks *Keyspace) Check() error {
	for ks.Reclaim() {
	}
	var owned int64
	for _, db := range slices.Concat(ks.dbs, ks.held) {
		if db == nil {
			continue
		}
		size, err := db.check()
		if err != nil {
			return fmt.Errorf("database %d: %w", db.index, err)
		}
		owned += size
	}
	if owned != ks.heap.Arena.Used() {
		return fmt.Errorf("keyspace: keys own %d bytes, but %d are in use", owned, ks.heap.Arena.Used())
	}
	return ks.heap.Arena.Check()
}

// Close frees all the data. The keyspace must not be used afterwards.
func (ks *Keyspace) Close() {
	ks.heap.Arena.Close()
	clear(ks.dbs)
	ks.garbage, ks.round, ks.held = garbage{}, round{}, nil
}
