package btree

import (
	"math/bits"

	"miniredisd/internal/arena"
)

const (
	leafSlots = 62
	fanout    = 31

	refBits  = 8 * arena.RefSize
	hintBits = 64 - refBits
	maxHint  = 1<<hintBits - 1
	// A leaf's keys start out in this many bits of hint. The rest of the window is room to spread.
	fittedBits = 16
)

type inner struct {
	len      int
	branches [fanout]branch
}

type branch struct {
	key   uint64 // of first
	first arena.Ref
	count int
	child arena.Ref
}

type leaf struct {
	len   int32
	shift uint32 // a hint is (key - base) >> shift
	base  uint64
	slots [leafSlots]slot
}

// A slot has the hint in its high bits, so slots compare as their hints do.
type slot uint64

func makeSlot(hint uint64, ref arena.Ref) slot { return slot(hint<<refBits | uint64(ref)) }

func (s slot) hint() uint64   { return uint64(s >> refBits) }
func (s slot) ref() arena.Ref { return arena.Ref(s & (1<<refBits - 1)) }

func (n *inner) used() []branch { return n.branches[:n.len] }
func (l *leaf) used() []slot    { return l.slots[:l.len] }

func (t Tree) inner(ref arena.Ref) *inner { return arena.At[inner](t.Arena, ref, 0) }
func (t Tree) leaf(ref arena.Ref) *leaf   { return arena.At[leaf](t.Arena, ref, 0) }

// newNode returns an empty node for a level. Leaves are level zero.
func (t Tree) newNode(level int) arena.Ref {
	size := arena.SizeOf[inner]()
	if level == 0 {
		size = arena.SizeOf[leaf]()
	}
	ref, block := t.Arena.Alloc(size)
	clear(block)
	t.footprint += len(block)
	return ref
}

func (t Tree) freeNode(ref arena.Ref) {
	t.footprint -= len(t.Arena.Bytes(ref))
	t.Arena.Free(ref)
}

// describe returns the branch that leads to a node that is not empty.
func (t Tree) describe(node arena.Ref, level int) branch {
	if level == 0 {
		l := t.leaf(node)
		first := l.slots[0].ref()
		return branch{t.key(first), first, int(l.len), node}
	}
	n := t.inner(node)
	return branch{n.branches[0].key, n.branches[0].first, total(n.used()), node}
}

func total(branches []branch) (count int) {
	for i := range branches {
		count += branches[i].count
	}
	return count
}

// hint returns the hint for a key, or the nearest one if the key is outside the window.
func (l *leaf) hint(key uint64) (hint uint64, inside bool) {
	if key < l.base {
		return 0, false
	}
	hint = (key - l.base) >> (l.shift & 63)
	return min(hint, maxHint), hint <= maxHint
}

// stamp works out the hints of some of a leaf's slots, moving its window if they need that.
func (t Tree) stamp(l *leaf, slots []slot) {
	t.prefetchEntries(slots)
	for i, s := range slots {
		hint, inside := l.hint(t.key(s.ref()))
		if !inside {
			t.fitWindow(l)
			return
		}
		slots[i] = makeSlot(hint, s.ref())
	}
}

// fitWindow centres a leaf's window on its keys.
func (t Tree) fitWindow(l *leaf) {
	first, last := t.key(l.slots[0].ref()), t.key(l.slots[l.len-1].ref())
	shift := max(bits.Len64(last-first)-fittedBits, 0)
	if shift >= refBits {
		l.shift, l.base = refBits, 0 // every key there is
	} else {
		l.shift, l.base = uint32(shift), first-min(first, 1<<(shift+hintBits-1))
	}
	t.stamp(l, l.used())
}

func (t Tree) prefetchEntries(slots []slot) {
	for _, s := range slots {
		t.Arena.Prefetch(s.ref())
	}
}
