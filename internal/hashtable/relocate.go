package hashtable

import (
	"math/bits"

	"miniredisd/internal/arena"
)

// RelocateRoom holds the entries of nearly any call of Relocate.
type RelocateRoom [64]arena.Ref

// Relocate is Scan for a few buckets at once, which also offers the table's own blocks to a drain.
// The entries are for the caller to move, and by then they are on their way into the cache.
func (t *Table) Relocate(d *arena.Drain, cursor uint64, refs []arena.Ref) (next uint64, _ []arena.Ref) {
	const enough = len(RelocateRoom{}) / 2
	if t.buckets == 0 {
		return 0, refs
	}
	if cursor == 0 {
		// Every later segment has a page to itself.
		t.directory = d.Offer(t.directory)
		first := t.segmentOf(0)
		first.buckets = d.Offer(first.buckets)
	}
	for range enough {
		t.prefetchAhead(cursor)
		for b := t.bucketAt(t.index(cursor)); b.tags[linkSlot] == tagLink; b = t.next(b) {
			b.set(linkSlot, tagLink, d.Offer(b.ref(linkSlot)))
		}
		d.Charge(1)
		if cursor, refs = t.Scan(cursor, refs); cursor == 0 || len(refs) >= enough {
			break
		}
	}
	return cursor, refs
}

// prefetchAhead starts loading a bucket that a scan will come to, and the overflow of a nearer one,
// which has arrived by now. A scan leaps about the table, so the processor cannot foresee them.
func (t *Table) prefetchAhead(cursor uint64) {
	const near, far = 6, 12
	point, stride := bits.Reverse64(cursor), uint64(1)<<bits.LeadingZeros64(t.mask)
	t.PrefetchBucket(bits.Reverse64(point + far*stride))
	if b := t.bucketAt(t.index(bits.Reverse64(point + near*stride))); b.tags[linkSlot] == tagLink {
		t.Arena.Prefetch(b.ref(linkSlot))
	}
}
