package keyspace

import (
	"slices"

	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// Count returns the number of keys, or of those with a deadline.
func (db *DB) Count(volatile bool) int {
	if volatile {
		return db.deadlines.count
	}
	return db.Len()
}

// Sample appends about n different entries, which if volatile all have a deadline, and starts
// loading them. It gives fewer, or none, rather than search for long.
//
// It goes round the table like the hand of a clock. The hash has shuffled the keys already, and
// unlike random draws, which miss a third of them in as many tries, a lap meets each once.
func (db *DB) Sample(n int, volatile bool, refs []arena.Ref) []arena.Ref {
	const mostRounds = 32
	wanted, lap := len(refs)+n, db.header.Buckets()
	if db.hand >= lap {
		db.hand = 0
	}
	for round := 0; len(refs) < wanted && lap > 0 && round < mostRounds; {
		if volatile {
			refs, lap = db.sampleVolatile(wanted-len(refs), lap, refs)
			round++
		} else {
			db.hand, refs = db.table.Bucket(db.hand, refs)
			lap--
		}
	}
	return refs
}

// sampleVolatile looks at about n entries near deadlines, within so many buckets of the hand, and
// appends those that have one. It returns how many of the buckets are left.
func (db *DB) sampleVolatile(n, lap int, refs []arena.Ref) (_ []arena.Ref, left int) {
	var room [hashtable.PrefetchSize]int
	t, start, visited := &db.table, len(refs), room[:0]
	for lap > 0 && len(refs)-start < n && len(visited) < len(room) {
		next := t.NextTimed(db.hand)
		if lap -= next - db.hand; lap <= 0 {
			break
		}
		if db.hand = 0; next < t.Buckets() {
			visited = append(visited, next)
			db.hand, refs = t.Bucket(next, refs)
			lap--
		}
	}
	met := refs[start:]
	kept := slices.DeleteFunc(met, func(ref arena.Ref) bool { return !object.HasDeadline(t.Arena.Bytes(ref)) })
	if 2*len(kept) <= len(met) {
		for _, index := range visited {
			t.Remark(index) // so that the next lap skips those whose deadlines have gone
		}
	}
	return refs[:start+len(kept)], lap
}

// Hash returns the hash of an entry's key.
func (db *DB) Hash(ref arena.Ref) uint64 { return db.table.Hash(ref) }

// Holds reports whether a reference that was kept from before is an entry of the database now. If
// so, it is almost certainly the one with the hash.
func (db *DB) Holds(hash uint64, ref arena.Ref) bool {
	for entry := range db.table.Tagged(hash) {
		if entry == ref {
			return true
		}
	}
	return false
}
