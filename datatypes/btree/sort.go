package btree

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"miniredisd/internal/arena"
)

// Sort puts entries that are not in the tree into its order. Inserting them in that order is
// quickest, and packs the leaves full.
func (t Tree) Sort(refs []arena.Ref) { t.sort(refs, 0) }

// sort works as a leaf does: it puts a hint beside each reference, so that plain integers are
// sorted, and looks again only at the runs whose hints tie. Each round takes its hints from the
// first 24 bits in which a run's entries differ, be they in the score or the member.
func (t Tree) sort(refs []arena.Ref, round int) {
	const few, maxRounds = 12, 8
	if len(refs) <= few || round == maxRounds {
		slices.SortFunc(refs, t.compare)
		return
	}

	word := t.key
	low, high := extremes(refs, word)
	if low == high {
		shared := t.sharedPrefix(refs)
		word = func(ref arena.Ref) uint64 {
			var next [8]byte
			copy(next[:], t.Entry(ref).Member()[shared:])
			return binary.BigEndian.Uint64(next[:])
		}
		low, high = extremes(refs, word)
	}
	shift := max(bits.Len64(high-low)-hintBits, 0)
	for i, ref := range refs {
		refs[i] = arena.Ref(makeSlot((word(ref)-low)>>shift, ref))
	}
	slices.Sort(refs)

	for len(refs) > 0 {
		n := 0
		for hint := slot(refs[0]).hint(); n < len(refs) && slot(refs[n]).hint() == hint; n++ {
			refs[n] = slot(refs[n]).ref()
		}
		if n > 1 {
			t.sort(refs[:n], round+1)
		}
		refs = refs[n:]
	}
}

func (t Tree) compare(a, b arena.Ref) int {
	if order := cmp.Compare(t.key(a), t.key(b)); order != 0 {
		return order
	}
	return bytes.Compare(t.Entry(a).Member(), t.Entry(b).Member())
}

func extremes(refs []arena.Ref, word func(arena.Ref) uint64) (low, high uint64) {
	low = math.MaxUint64
	for _, ref := range refs {
		w := word(ref)
		low, high = min(low, w), max(high, w)
	}
	return low, high
}

// sharedPrefix returns the length of what all the members start with.
func (t Tree) sharedPrefix(refs []arena.Ref) int {
	prefix := t.Entry(refs[0]).Member()
	for _, ref := range refs[1:] {
		member, n := t.Entry(ref).Member(), 0
		for n < min(len(prefix), len(member)) && prefix[n] == member[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}
