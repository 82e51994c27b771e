package zset

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// The stages of Relocate.
const (
	movingEntries = iota
	movingNodes
)

// Relocate implements datatypes.Collection. It finds the entries through the table, whose cursor
// misses none however the set changes, and then goes over the tree's nodes by rank.
func (z ZSet) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	if z.isPacked() {
		return false
	}
	x := z.indexed()
	if at.Stage == movingEntries {
		if x.table.Relocate(d, at, func(ref arena.Ref) arena.Ref { return x.tree.MoveEntry(d, ref) }) {
			return true
		}
		at.Stage = movingNodes
	}
	for rank := &at.At[1]; *rank < uint64(x.tree.Len()); {
		if d.Spent() {
			return true
		}
		*rank = uint64(x.tree.RelocatePath(d, int(*rank)))
	}
	return false
}
