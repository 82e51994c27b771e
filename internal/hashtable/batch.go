package hashtable

import (
	"math/bits"
	"slices"

	"miniredisd/internal/arena"
)

// A Batch is entries that wait to be inserted, so that their buckets can be prefetched together.
// That overlaps the misses of the address cache too, which one prefetch at a time would wait for.
type Batch struct {
	Len    int
	Refs   [PrefetchSize]arena.Ref
	hashes [PrefetchSize]uint64
}

// Queue adds an entry to a batch, and reports whether that must be inserted now.
func (t *Table) Queue(b *Batch, ref arena.Ref) (full bool) {
	b.Refs[b.Len], b.hashes[b.Len] = ref, t.Hash(ref)
	b.Len++
	return b.Len == PrefetchSize
}

// InsertBatch empties a batch into the table. It stops at the first entry whose key is there
// already, and returns the entries before that and from it on.
//
// The table grows towards the number of entries that it is expected to end up with, which spares
// it from moving each of them several times. If fewer come, call Fit.
func (t *Table) InsertBatch(b *Batch, expected int) (added, rejected []arena.Ref) {
	// An expectation may be a lie, so it is believed only up to a multiple of what has arrived.
	const trust = 32
	for expected > trust*(t.count+b.Len) {
		expected /= trust
	}
	t.reserve(expected)

	refs := t.open(b)
	for i, ref := range refs {
		if t.Find(b.hashes[i], t.Key(ref)) != 0 {
			return refs[:i], refs[i:]
		}
		t.Insert(b.hashes[i], ref)
	}
	return refs, nil
}

// open takes the entries out of a batch, and starts loading their buckets.
func (t *Table) open(b *Batch) []arena.Ref {
	var found [PrefetchSize]arena.Ref
	n := b.Len
	b.Len = 0
	t.Prefetch(b.hashes[:n], found[:n])
	return b.Refs[:n]
}

// reserve gives the table the buckets that inserting so many entries would, if that is many more.
// It files each entry anew once, where splitting would move it at each doubling.
func (t *Table) reserve(entries int) {
	if entries <= growAt {
		return
	}
	before := 1 << (bits.Len(uint(entries-1)/growAt) - 1) // the buckets when the last doubling began
	wanted := before + min(before, entries-growAt*before)
	if wanted < 2*t.buckets {
		return
	}
	refs := make([]arena.Ref, 0, t.count)
	for index := range t.buckets {
		refs = t.emptyChain(refs, t.bucketAt(index))
	}
	for t.buckets < wanted {
		t.addBucket()
	}
	var b Batch
	for part := range slices.Chunk(refs, PrefetchSize) {
		for _, ref := range part {
			t.Queue(&b, ref)
		}
		for i, ref := range t.open(&b) {
			t.file(b.hashes[i], ref)
		}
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
