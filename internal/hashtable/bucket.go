package hashtable

import (
	"encoding/binary"
	"math/bits"

	"miniredisd/internal/arena"
)

const (
	bucketSize = 64
	slots      = 10
	linkSlot   = slots - 1 // gives up its entry to point at an overflow bucket when there is one

	tagEmpty = 0
	tagLink  = 1
)

type bucket struct {
	tags [slots]byte
	refs [slots][arena.RefSize]byte
	due  mark // for the whole chain; unused in overflow buckets
}

func tagOf(hash uint64) byte { return byte(max(hash>>56, tagLink+1)) }

func (b *bucket) ref(slot int) arena.Ref { return arena.LoadRef(b.refs[slot][:]) }

func (b *bucket) set(slot int, tag byte, ref arena.Ref) {
	b.tags[slot] = tag
	ref.Store(b.refs[slot][:])
}

// A slotSet has one bit for each slot: bit 8i for slot i, and bit 8i+1 for slot 8+i.
type slotSet uint64

const (
	everyByte = 0x0101010101010101
	allSlots  = everyByte | 0x0202
)

func (s slotSet) rest() slotSet { return s & (s - 1) }

func (s slotSet) first() int {
	bit := bits.TrailingZeros64(uint64(s))
	return bit>>3 | bit&1<<3
}

// match returns the slots that have a tag. It compares eight tags at once by treating them as
// one word: XOR turns the equal ones to zero, and zeroBytes finds those.
func (b *bucket) match(tag byte) slotSet {
	pattern := everyByte * uint64(tag)
	low := zeroBytes(binary.LittleEndian.Uint64(b.tags[:]) ^ pattern)
	high := zeroBytes(uint64(binary.LittleEndian.Uint16(b.tags[8:])) ^ pattern)
	return slotSet(low>>7 | high&0x8080>>6)
}

// zeroBytes returns a word with the top bit set in each byte that is zero in x. Adding 0x7f to
// the low seven bits of a byte carries into its top bit unless they are all zero.
func zeroBytes(x uint64) uint64 {
	const low7 = 0x7f * everyByte
	return ^(x&low7 + low7 | x | low7)
}

// entries returns the slots that hold entries.
func (b *bucket) entries() slotSet {
	return allSlots &^ b.match(tagEmpty) &^ b.match(tagLink)
}

func (t *Table) next(b *bucket) *bucket {
	if b.tags[linkSlot] != tagLink {
		return nil
	}
	return arena.At[bucket](t.Arena, b.ref(linkSlot), 0)
}

// place puts an entry in the first free slot of the chain that starts at b.
func (t *Table) place(b *bucket, tag byte, ref arena.Ref) {
	for {
		if free := b.match(tagEmpty); free != 0 {
			b.set(free.first(), tag, ref)
			return
		}
		if b.tags[linkSlot] != tagLink {
			t.chain(b)
		}
		b = t.next(b)
	}
}

// chain hangs an overflow bucket from b, which is full.
func (t *Table) chain(b *bucket) {
	ref, block := t.Arena.Alloc(bucketSize)
	overflow := arena.View[bucket](block)
	*overflow = bucket{}
	overflow.set(0, b.tags[linkSlot], b.ref(linkSlot))
	b.set(linkSlot, tagLink, ref)
	t.overflows++
}

// unchain frees b, the overflow bucket after parent, and passes on its link if it has one.
func (t *Table) unchain(parent, b *bucket) {
	ref := parent.ref(linkSlot)
	parent.tags[linkSlot] = tagEmpty
	if b.tags[linkSlot] == tagLink {
		parent.set(linkSlot, tagLink, b.ref(linkSlot))
	}
	t.Arena.Free(ref)
	t.overflows--
}

// appendChain appends the entries of the chain that starts at b, and starts loading them.
func (t *Table) appendChain(refs []arena.Ref, b *bucket) []arena.Ref {
	for ; b != nil; b = t.next(b) {
		for held := b.entries(); held != 0; held = held.rest() {
			ref := b.ref(held.first())
			t.Arena.Prefetch(ref)
			refs = append(refs, ref)
		}
	}
	return refs
}

// emptyChain is appendChain that also removes the entries.
func (t *Table) emptyChain(refs []arena.Ref, b *bucket) []arena.Ref {
	refs = t.appendChain(refs, b)
	for overflow := t.next(b); overflow != nil; overflow = t.next(b) {
		t.unchain(b, overflow)
	}
	*b = bucket{due: noMark}
	return refs
}

// chainRoom holds all but freak chains, so that callers can gather one on the stack.
type chainRoom [4 * slots]arena.Ref
