package keyspace

import (
	"miniredisd/datatypes"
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

	values []*valueLoad // made as needed, and reused
}

// A valueLoad is a value on its way through the rounds of prefetching.
type valueLoad struct {
	object.Object
	hint datatypes.Hint
}

// Prefetch starts loading the keys with up to hashtable.PrefetchSize hashes, and then their
// values. member says what the ith key will be searched for, or gives nil.
func (g *Guesses) Prefetch(db *DB, hashes []uint64, member func(i int) []byte) {
	g.db, g.departures = db, db.departures
	found := g.entries[:len(hashes)]
	db.table.Prefetch(hashes, found)
	if len(hashes) == 1 {
		return // It has nothing to overlap with.
	}

	loading := 0
	for i, ref := range found {
		if ref == 0 || !object.ReachesOut(db.table.Arena.Bytes(ref)) {
			continue
		}
		if loading == len(g.values) {
			g.values = append(g.values, new(valueLoad))
		}
		v := g.values[loading]
		db.Peek(&v.Object, ref)
		v.hint.Member, v.hint.Round, v.hint.Hash, v.hint.Ref = member(i), 0, 0, 0
		if v.round() {
			loading++
		}
	}
	for loading > 0 {
		round := g.values[:loading]
		loading = 0
		for i, v := range round {
			if v.round() {
				round[i], round[loading] = round[loading], v
				loading++
			}
		}
	}
}

func (v *valueLoad) round() (more bool) {
	if more = v.Prefetch(&v.hint); !more {
		v.hint.Member = nil // It would keep the client's input alive.
	}
	v.hint.Round++
	return more
}

// For returns the guess for the ith hash if it is still an entry of db, and otherwise zero.
func (g *Guesses) For(db *DB, i int) arena.Ref {
	if g.db != db || g.departures != db.departures {
		return 0
	}
	return g.entries[i]
}
