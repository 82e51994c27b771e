package hashtable

import (
	"math/bits"

	"miniredisd/internal/arena"
)

const (
	// Average entries a bucket. At eight, one chain in five has an overflow bucket.
	growAt   = 8
	shrinkAt = 2

	segmentBits = 10
	segmentLen  = 1 << segmentBits
)

// A segment is one line of the directory.
type segment struct {
	buckets arena.Ref
	due     int64  // no entry in it has an earlier deadline
	timed   uint64 // a bit for each group of buckets in which an entry may have a deadline
}

func (h *Header) segmentCount() int { return (h.buckets + segmentLen - 1) >> segmentBits }

func (t *Table) segmentOf(index int) *segment {
	return arena.At[segment](t.Arena, t.directory, index>>segmentBits)
}

func (t *Table) bucketAt(index int) *bucket {
	return arena.At[bucket](t.Arena, t.segmentOf(index).buckets, index&(segmentLen-1))
}

// twin returns the bucket that a bucket is split from and merged into.
func twin(index int) int { return index &^ (1 << (bits.Len(uint(index)) - 1)) }

// split adds a bucket and shares its twin's entries between the two.
func (t *Table) split() {
	from := twin(t.buckets)
	t.addBucket()
	var room chainRoom
	t.redistribute(t.emptyChain(room[:0], t.bucketAt(from)))

	// Hashing those entries meant waiting for memory. Have the next split's on their way.
	t.appendChain(room[:0], t.bucketAt(twin(t.buckets)))
}

// merge removes the last bucket and gives its entries to its twin.
func (t *Table) merge() {
	var room chainRoom
	refs := t.emptyChain(room[:0], t.bucketAt(t.buckets-1))
	t.removeBucket()
	t.redistribute(refs)
}

func (t *Table) redistribute(refs []arena.Ref) {
	for _, ref := range refs {
		t.file(t.Hash(ref), ref)
	}
}

func (t *Table) addBucket() {
	index := t.buckets
	t.setBuckets(index + 1)
	switch {
	case index%segmentLen == 0:
		n := t.segmentCount()
		t.resizeBlock(&t.directory, n*arena.SizeOf[segment]())
		s := t.segmentOf(index)
		*s = segment{due: Never}
		t.resizeBlock(&s.buckets, min(index+1, segmentLen)*bucketSize)
	case index < segmentLen:
		t.fitFirstSegment()
	}
	*t.bucketAt(index) = bucket{due: noMark}
}

func (t *Table) removeBucket() {
	index := t.buckets - 1
	t.setBuckets(index)
	switch {
	case index%segmentLen == 0:
		t.resizeBlock(&t.segmentOf(index).buckets, 0)
		t.resizeBlock(&t.directory, t.segmentCount()*arena.SizeOf[segment]())
	case index < segmentLen:
		t.fitFirstSegment()
	}
}

// fitFirstSegment keeps a small table small. It doubles, but by at most 8 KB at a time, so that one
// insertion cannot take much of a small cache's limit. Later segments are always whole.
func (t *Table) fitFirstSegment() {
	const step = 8 << 10 / bucketSize
	t.resizeBlock(&t.segmentOf(0).buckets, min(int(t.mask+1), (t.buckets+step-1)/step*step)*bucketSize)
}

func (h *Header) setBuckets(n int) {
	h.buckets = n
	h.mask = 1<<bits.Len(uint(max(n, 1)-1)) - 1
}

// resizeBlock allocates, moves or frees a block so that it has the given size.
func (t *Table) resizeBlock(ref *arena.Ref, size int) {
	switch {
	case *ref == 0:
		*ref, _ = t.Arena.Alloc(size)
	case size == 0:
		t.Arena.Free(*ref)
		*ref = 0
	default:
		var block arena.Tail
		block.Open(t.Arena, *ref, 0, nil)
		block.Resize(size, min(size, len(block.Bytes())))
		*ref = block.Ref()
	}
}

// Dismantle takes away the last bucket and appends its entries, for the caller to free. It
// reports whether any bucket is left. Until none is, the table is good for nothing else.
func (t *Table) Dismantle(refs []arena.Ref) (_ []arena.Ref, more bool) {
	if t.buckets == 0 {
		return refs, false
	}
	before := len(refs)
	refs = t.emptyChain(refs, t.bucketAt(t.buckets-1))
	t.count -= len(refs) - before
	t.removeBucket()
	return refs, t.buckets > 0
}

// Footprint returns the total size of the table's own blocks, without the entries.
func (t *Table) Footprint() int {
	if t.buckets == 0 {
		return 0
	}
	first := len(t.Arena.Bytes(t.segmentOf(0).buckets))
	rest := (t.segmentCount()-1)*segmentLen + t.overflows
	return len(t.Arena.Bytes(t.directory)) + first + rest*bucketSize
}
