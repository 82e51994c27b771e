package btree

import (
	"slices"

	"miniredisd/internal/arena"
)

// Fill gives an empty tree its entries, and reorders refs. It is quickest if they are in order or,
// as Redis saves them, in reverse.
func (t Tree) Fill(refs []arena.Ref) {
	if len(refs) > 1 && t.compare(refs[0], refs[1]) > 0 {
		slices.Reverse(refs)
	}
	if !slices.IsSortedFunc(refs, t.compare) {
		t.Sort(refs)
	}
	for _, ref := range refs {
		t.Insert(ref)
	}
}
