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
	if t.count = len(refs); t.count == 0 {
		return
	}

	// Build each level from the one below, sharing its contents evenly between the fewest nodes.
	level := inEvenParts(refs, leafSlots, func(part []arena.Ref) branch {
		node := t.newNode(0)
		l := t.leaf(node)
		for i, ref := range part {
			l.slots[i] = makeSlot(0, ref)
		}
		l.len = int32(len(part))
		t.fitWindow(l)
		return t.describe(node, 0)
	})
	for len(level) > 1 {
		t.height++
		level = inEvenParts(level, fanout, func(part []branch) branch {
			node := t.newNode(t.height)
			t.inner(node).len = copy(t.inner(node).branches[:], part)
			return t.describe(node, t.height)
		})
	}
	t.root = level[0].child
}

func inEvenParts[T any](items []T, most int, build func(part []T) branch) []branch {
	nodes := make([]branch, (len(items)+most-1)/most)
	for i := range nodes {
		size := len(items) / (len(nodes) - i)
		nodes[i], items = build(items[:size]), items[size:]
	}
	return nodes
}
