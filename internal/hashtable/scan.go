package hashtable

import (
	"iter"
	"math/bits"
	"math/rand/v2"

	"miniredisd/internal/arena"
)

// Scan appends the entries of the bucket at a cursor and returns the next cursor. A scan starts
// at zero and is over when zero comes back. It finds every entry that is in the table
// throughout, however the table grows or shrinks between calls. After shrinking it may find some
// twice.
//
// The trick is to read hashes with their bits reversed. A bucket holds the hashes that end in
// its index, so, reversed, it holds one unbroken range of them. Splitting cuts a range in two and
// merging joins two neighbours, but neither moves a hash along the line. The cursor is a point on
// that line, and everything before it has been seen.
func (t *Table) Scan(cursor uint64, refs []arena.Ref) (next uint64, _ []arena.Ref) {
	if t.count == 0 {
		return 0, refs
	}
	index := t.index(cursor)
	mask := t.mask
	if topBit := mask ^ mask>>1; uint64(index)|topBit >= uint64(t.buckets) {
		mask >>= 1 // not split yet, so its range is twice as long
	}
	next = bits.Reverse64(bits.Reverse64(cursor|^mask) + 1)
	return next, t.appendChain(refs, t.bucketAt(index))
}

// All yields every entry once. The table must not change meanwhile.
func (t *Table) All() iter.Seq[arena.Ref] {
	return func(yield func(arena.Ref) bool) {
		var room chainRoom
		for index := range t.buckets {
			for _, ref := range t.appendChain(room[:0], t.bucketAt(index)) {
				if !yield(ref) {
					return
				}
			}
		}
	}
}

// Random returns an entry picked at random, or zero if there is none.
//
// Taking one entry from a random bucket would favour those in short chains. So it picks a bucket
// and a place in a chain of generous length, and tries again if nothing is there.
func (t *Table) Random(random *rand.Rand) arena.Ref {
	const generous = 2 * growAt
	for t.count > 0 {
		head := t.bucketAt(random.IntN(t.buckets))
		length := 0
		for b := head; b != nil; b = t.next(b) {
			length += bits.OnesCount64(uint64(b.entries()))
		}
		if place := random.IntN(max(length, generous)); place < length {
			return t.nth(head, place)
		}
	}
	return 0
}

func (t *Table) nth(b *bucket, n int) arena.Ref {
	for ; ; b = t.next(b) {
		for held := b.entries(); held != 0; held = held.rest() {
			if n == 0 {
				return b.ref(held.first())
			}
			n--
		}
	}
}

// Bucket appends the entries of a bucket, and returns the index of the next, or zero after the last.
func (t *Table) Bucket(index int, refs []arena.Ref) (next int, _ []arena.Ref) {
	if index >= t.buckets {
		return 0, refs
	}
	return (index + 1) % t.buckets, t.appendChain(refs, t.bucketAt(index))
}
