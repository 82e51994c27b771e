package zset

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Spent implements datatypes.Collection.
func (z ZSet) Spent() bool { return z.Len() == 0 }

// Encoding implements datatypes.Collection.
func (z ZSet) Encoding() string {
	if z.isPacked() {
		return "listpack"
	}
	return "skiplist"
}

// Size implements datatypes.Collection.
func (z ZSet) Size() int {
	if z.isPacked() {
		return z.packed().End()
	}
	return 1 + arena.SizeOf[header]()
}

// Owned implements datatypes.Collection.
func (z ZSet) Owned() int {
	if z.isPacked() {
		return 0
	}
	x := z.indexed()
	return x.table.Owned() + x.tree.Footprint()
}

// Unshare implements datatypes.Collection.
func (z ZSet) Unshare() {
	if !z.isPacked() {
		z.reindex()
	}
}

// FreeSome implements datatypes.Collection.
func (z ZSet) FreeSome() (more bool) {
	if z.isPacked() {
		return false
	}
	x := z.indexed()
	return x.tree.FreeSome(datatypes.FreeStep) || x.table.FreeSome()
}

// Prefetch implements datatypes.Collection. It leaves the tree alone: finding a member's leaf
// costs about as much as waiting for it.
func (z ZSet) Prefetch(hint *datatypes.Hint) (more bool) {
	if z.isPacked() {
		return false
	}
	x := z.indexed()
	return x.prefetch(hint)
}

// Check implements datatypes.Collection.
func (z ZSet) Check() error {
	if z.isPacked() {
		return z.checkPacked()
	}
	x := z.indexed()
	return x.check()
}
