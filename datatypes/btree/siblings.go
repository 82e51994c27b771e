package btree

import (
	"math"
	"slices"
)

// A pair of siblings is named by the step that leads to the left one.

func capacity(level int) int {
	if level == 0 {
		return leafSlots
	}
	return fanout
}

// size returns the number of slots or branches in a branch's child, which is on a level.
func (t Tree) size(b *branch, level int) int {
	if level == 0 {
		return b.count
	}
	return t.inner(b.child).len
}

// smallerPair pairs a node with the smaller of its neighbours, and returns their joint size. For
// an only child that is huge.
func (t Tree) smallerPair(s step, level int) (pair step, size int) {
	size = math.MaxInt
	for at := max(s.at-1, 0); at <= min(s.at, s.node.len-2); at++ {
		if n := t.size(&s.node.branches[at], level) + t.size(&s.node.branches[at+1], level); n < size {
			pair, size = step{s.node, at}, n
		}
	}
	return pair, size
}

// share moves contents between a pair of siblings until the left one has keep. If that is all,
// it frees the right one.
func (t Tree) share(pair step, level, keep int) {
	left, right := pair.branch(), &pair.node.branches[pair.at+1]
	var rest int
	if level == 0 {
		rest = t.shareLeaves(t.leaf(left.child), t.leaf(right.child), keep)
	} else {
		l, r := t.inner(left.child), t.inner(right.child)
		rest = moveBoundary(l.used(), r.used(), keep)
		l.len, r.len = keep, rest
	}

	*left = t.describe(left.child, level)
	if rest > 0 {
		*right = t.describe(right.child, level)
	} else {
		t.prune(step{pair.node, pair.at + 1})
	}
}

func (t Tree) shareLeaves(l, r *leaf, keep int) (rest int) {
	had := int(l.len)
	rest = moveBoundary(l.used(), r.used(), keep)
	l.len, r.len = int32(keep), int32(rest)
	if keep > had {
		t.stamp(l, l.slots[had:keep])
	} else {
		t.stamp(r, r.slots[:had-keep])
	}
	return rest
}

// moveBoundary moves items from one slice into the other's spare capacity, so that left has the
// first keep of them all, and returns how many right has.
func moveBoundary[T slot | branch](left, right []T, keep int) int {
	if keep < len(left) {
		return len(slices.Insert(right, 0, left[keep:]...))
	}
	moved := copy(left[len(left):keep], right)
	return copy(right, right[moved:])
}

// prune frees an empty node and takes away the branch that led to it.
func (t Tree) prune(s step) {
	t.freeNode(s.branch().child)
	s.node.len = len(slices.Delete(s.node.used(), s.at, s.at+1))
}
