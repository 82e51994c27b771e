package hashtable

import (
	"unsafe"

	"miniredisd/internal/arena"
	"miniredisd/internal/cpu"
)

// PrefetchSize is the most hashes that Prefetch takes at once: enough to keep the memory system
// busy, yet few enough that what they load stays in the first-level cache.
const PrefetchSize = 64

// Prefetch starts loading the entries with the given hashes, and sets each of found to the entry
// that probably has the corresponding hash, or to zero.
//
// It works in rounds: buckets, then entries and overflow buckets, then the entries in those. Each
// round needs what the one before it loaded, but within a round the loads overlap, so all the
// hashes together wait for memory little longer than one would.
func (t *Table) Prefetch(hashes []uint64, found []arena.Ref) {
	clear(found)
	if t.count == 0 {
		return
	}
	var buckets [PrefetchSize]*bucket
	var pending [PrefetchSize]uint8 // indexes into hashes
	for i, hash := range hashes {
		buckets[i], pending[i] = t.bucketAt(t.index(hash)), uint8(i)
		cpu.Prefetch(unsafe.Pointer(buckets[i]), 1)
	}
	for n := len(hashes); n > 0; {
		round := pending[:n]
		n = 0
		for _, i := range round {
			if found[i], buckets[i] = t.prefetchFrom(buckets[i], hashes[i]); buckets[i] != nil {
				pending[n] = i
				n++
			}
		}
	}
}

// PrefetchBucket is the first round of Prefetch, for one hash.
func (t *Table) PrefetchBucket(hash uint64) {
	if t.count > 0 {
		cpu.Prefetch(unsafe.Pointer(t.bucketAt(t.index(hash))), 1)
	}
}

// PrefetchEntry is the second round of Prefetch, for one hash.
func (t *Table) PrefetchEntry(hash uint64) arena.Ref {
	if t.count == 0 {
		return 0
	}
	ref, _ := t.prefetchFrom(t.bucketAt(t.index(hash)), hash)
	return ref
}

// prefetchFrom starts loading the entry in b that may have a hash, or else b's overflow bucket.
func (t *Table) prefetchFrom(b *bucket, hash uint64) (entry arena.Ref, next *bucket) {
	if match := b.match(tagOf(hash)); match != 0 {
		entry = b.ref(match.first())
		t.Arena.Prefetch(entry)
	} else if next = t.next(b); next != nil {
		cpu.Prefetch(unsafe.Pointer(next), 1)
	}
	return entry, next
}
