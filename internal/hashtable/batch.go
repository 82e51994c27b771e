package hashtable

import (
	"math/bits"

	"miniredisd/internal/arena"
)

// InsertBatch adds up to PrefetchSize entries, waiting for all their buckets at once. It stops at
// the first whose key is there already, and returns how many it added.
//
// The table grows towards the number of entries that it is expected to end up with, which spares
// it from moving each of them several times. If fewer come, call Fit.
func (t *Table) InsertBatch(refs []arena.Ref, expected int) (added int) {
	// An expectation may be a lie, so it is believed only up to a multiple of what has arrived.
	const trust = 32
	for expected > trust*(t.count+len(refs)) {
		expected /= trust
	}
	t.reserve(expected)

	var hashes [PrefetchSize]uint64
	var found [PrefetchSize]arena.Ref
	for i, ref := range refs {
		hashes[i] = t.Hash(ref)
	}
	t.Prefetch(hashes[:len(refs)], found[:len(refs)])
	for i, ref := range refs {
		if t.Find(hashes[i], t.Key(ref)) != 0 {
			return i
		}
		t.Insert(hashes[i], ref)
	}
	return len(refs)
}

// reserve adds the buckets that inserting so many entries would.
func (t *Table) reserve(entries int) {
	if entries <= growAt {
		return
	}
	if t.buckets == 0 {
		t.addBucket()
	}
	before := 1 << (bits.Len(uint(entries-1)/growAt) - 1) // the buckets when the last doubling began
	for wanted := before + min(before, entries-growAt*before); t.buckets < wanted; {
		t.split()
	}
}

// Fit gives up the buckets that there are too few entries for.
func (t *Table) Fit() {
	for t.count < shrinkAt*(t.buckets-1) {
		t.merge()
	}
	if t.count == 0 && t.buckets > 0 {
		t.removeBucket()
	}
}
