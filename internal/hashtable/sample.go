package hashtable

import (
	"iter"
	"math/bits"

	"miniredisd/internal/arena"
)

// groupLen is how many buckets share a bit of segment.timed.
const groupLen = segmentLen / 64

// Buckets returns the number of buckets, not counting overflow buckets.
func (h *Header) Buckets() int { return h.buckets }

// NextTimed returns the first bucket from an index on in which some entry may have a deadline, or
// the number of buckets. It passes over a segment without any in one step.
func (t *Table) NextTimed(index int) int {
	for index < t.buckets {
		s, group := t.segmentOf(index), index%segmentLen/groupLen
		if skip := bits.TrailingZeros64(s.timed >> group); skip > 0 {
			index += min(skip, 64-group)*groupLen - index%groupLen
			continue
		}
		whole := index%groupLen == 0
		for end := min(index-index%groupLen+groupLen, t.buckets); index < end; index++ {
			if t.bucketAt(index).due != noMark {
				return index
			}
		}
		if whole {
			s.timed &^= 1 << group
		}
	}
	return t.buckets
}

// Remark has a bucket forget the deadlines that its entries no longer have.
func (t *Table) Remark(index int) {
	b, earliest := t.bucketAt(index), int64(Never)
	var room chainRoom
	for _, ref := range t.appendChain(room[:0], b) {
		earliest = min(earliest, t.DeadlineOf(t.Arena.Bytes(ref)))
	}
	b.due = markOf(earliest)
}

// Tagged yields the entries that may have a hash, without reading any. It is for finding an entry
// again by something other than its key.
func (t *Table) Tagged(hash uint64) iter.Seq[arena.Ref] {
	return func(yield func(arena.Ref) bool) {
		if t.count == 0 {
			return
		}
		for b := t.bucketAt(t.index(hash)); b != nil; b = t.next(b) {
			for found := b.match(tagOf(hash)); found != 0; found = found.rest() {
				if !yield(b.ref(found.first())) {
					return
				}
			}
		}
	}
}
