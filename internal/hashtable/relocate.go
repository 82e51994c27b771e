package hashtable

import "miniredisd/internal/arena"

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
