// Package hashtable is the one hash table behind the keyspace and every large collection.
//
// # Glossary
//
//   - An entry is an arena block with a key, as an SDS, at a fixed offset. The table stores
//     references to entries and knows nothing else about them.
//   - A tag is the top byte of a key's hash.
//   - A bucket is one cache line: ten tags, ten references and a deadline.
//   - A chain is a bucket and the overflow buckets that hang from it.
//   - A segment is an array of up to 1,024 buckets. The directory lists the segments.
//
// # Lookup
//
//	directory      segment           bucket, 64 bytes
//	+---+       +----------+       +-----------+----------------------+----------+
//	| 0 |------>| bucket 0 |------>| 10 tags   | 10 references        | deadline |
//	| 1 |       | bucket 1 |       +-----------+-------|--------------+----------+
//	+---+       |    …     |                           v
//	            +----------+                       | … | key | … |  entry
//
// The low bits of the hash choose a bucket. All its tags are compared at once, and only an entry
// whose tag matches is read. A lookup therefore misses the cache twice, once for the bucket and
// once for the entry, and both misses can be prefetched.
//
// # Growth
//
// The table grows by linear hashing. Once it averages eight entries a bucket, each insertion
// adds one bucket at the end and moves into it the entries of its twin, the bucket whose index
// differs only in the top bit, that have that bit set in their hash. When every bucket has been
// split the table has doubled. Shrinking merges the last bucket back into its twin.
//
// Redis instead allocates a second table of twice the size and migrates to it. Splitting in
// place needs no second lookup, no large allocation and no background work, and the memory in
// use follows the number of entries smoothly.
package hashtable

import (
	"bytes"
	"math/bits"

	"miniredisd/internal/arena"
	"miniredisd/internal/invariants"
	"miniredisd/sds"
)

// A Header is all of a table's own state. It holds no Go pointers, so it can live in a block.
// The zero Header is an empty table, which takes no memory.
type Header struct {
	directory arena.Ref
	count     int
	buckets   int    // not counting overflow buckets
	mask      uint64 // the fewest low bits that can index them all
	overflows int
}

// A Table is a Header together with what is needed to use it.
type Table struct {
	*Header
	Arena  *arena.Arena
	Hasher *Hasher
	KeyAt  int // offset of the key in every entry

	// DeadlineOf returns an entry's deadline, or Never. It is nil if no entry can have one.
	DeadlineOf func(entry []byte) int64
}

// Len returns the number of entries.
func (h *Header) Len() int { return h.count }

// Key returns the key of an entry.
func (t *Table) Key(ref arena.Ref) []byte { return sds.Text(t.Arena.Bytes(ref)[t.KeyAt:]) }

// Hash returns the hash of an entry's key.
func (t *Table) Hash(ref arena.Ref) uint64 { return t.Hasher.Sum(t.Key(ref)) }

// Find returns the entry with the given key, whose hash is given too, or zero.
func (t *Table) Find(hash uint64, key []byte) arena.Ref {
	if t.count == 0 {
		return 0
	}
	tag := tagOf(hash)
	for b := t.bucketAt(t.index(hash)); b != nil; b = t.next(b) {
		for found := b.match(tag); found != 0; found = found.rest() {
			if ref := b.ref(found.first()); bytes.Equal(t.Key(ref), key) {
				return ref
			}
		}
	}
	return 0
}

// Insert adds an entry, whose key must not be in the table.
func (t *Table) Insert(hash uint64, ref arena.Ref) {
	if t.buckets == 0 {
		t.addBucket()
	}
	t.file(hash, ref)
	t.count++
	// The threshold counts the buckets from before this doubling began, so once it has begun,
	// every insertion carries it on.
	if t.count > growAt<<(bits.Len(uint(t.buckets))-1) {
		t.split()
	}
	t.verify()
}

// file puts an entry in its bucket.
func (t *Table) file(hash uint64, ref arena.Ref) {
	t.place(t.bucketAt(t.index(hash)), tagOf(hash), ref)
	if t.DeadlineOf != nil {
		t.NoteDeadline(hash, t.DeadlineOf(t.Arena.Bytes(ref)))
	}
}

// Replace makes the table refer to an entry's new block.
func (t *Table) Replace(hash uint64, from, to arena.Ref) {
	_, b, slot := t.locate(hash, from)
	b.set(slot, b.tags[slot], to)
}

// Remove takes an entry out of the table. Freeing it is up to the caller.
func (t *Table) Remove(hash uint64, ref arena.Ref) {
	parent, b, slot := t.locate(hash, ref)
	b.tags[slot] = tagEmpty
	if parent != nil && b.entries() == 0 {
		t.unchain(parent, b)
	}
	t.count--
	t.Fit()
	t.verify()
}

// index returns the bucket for a hash. An index past the end names a bucket that has not been
// split off yet, whose entries are still in its twin.
func (h *Header) index(hash uint64) int {
	i := hash & h.mask
	// The outcome is a coin toss during growth, so this is arithmetic rather than a branch.
	beyond := uint64(h.buckets-1-int(i)) >> 63
	return int(i & (h.mask >> (beyond & 1)))
}

// locate finds the slot that holds ref, and the bucket before it in its chain.
func (t *Table) locate(hash uint64, ref arena.Ref) (parent, b *bucket, slot int) {
	for b = t.bucketAt(t.index(hash)); b != nil; parent, b = b, t.next(b) {
		for found := b.match(tagOf(hash)); found != 0; found = found.rest() {
			if b.ref(found.first()) == ref {
				return parent, b, found.first()
			}
		}
	}
	panic("hashtable: entry is not in the table")
}

func (t *Table) verify() {
	if invariants.Due(t.count) {
		invariants.Must(t.checkEntries()) // Deadlines are not noted while a sweep's entries await removal.
	}
}
