package keyspace

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// Guesses are the entries that prefetching came across, one for each hash. A guess may be the
// wrong key, so Open checks its name. It is never a freed block, because the guesses are void as
// soon as any entry of their database has been removed or has moved.
type Guesses struct {
	db         *DB
	departures uint64
	entries    [hashtable.PrefetchSize]arena.Ref
}

// Prefetch starts loading the keys with up to hashtable.PrefetchSize hashes, and their values.
func (g *Guesses) Prefetch(db *DB, hashes []uint64) {
	g.db, g.departures = db, db.departures
	found := g.entries[:len(hashes)]
	db.table.Prefetch(hashes, found)
	for _, ref := range found {
		if ref != 0 {
			object.PrefetchValue(db.table.Arena, ref)
		}
	}
}

// For returns the guess for the ith hash if it is still an entry of db, and otherwise zero.
func (g *Guesses) For(db *DB, i int) arena.Ref {
	if g.db != db || g.departures != db.departures {
		return 0
	}
	return g.entries[i]
}
