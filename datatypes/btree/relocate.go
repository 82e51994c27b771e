package btree

import "miniredisd/internal/arena"

// MoveEntry has a drain move an entry that is in the tree, and returns where it is now.
func (t Tree) MoveEntry(d *arena.Drain, from arena.Ref) arena.Ref {
	const searchWork = 8
	d.Charge(searchWork)
	var p path
	t.seekEntry(&p, from)
	to := d.Move(from)
	s := &p.leaf.slots[p.at]
	*s = makeSlot(s.hint(), to)
	for _, s := range p.steps[:t.height] {
		if b := s.branch(); b.first == from {
			b.first = to
		}
	}
	return to
}

// RelocatePath offers a drain the leaf that holds a rank, and the nodes that start with that leaf.
// It returns the first rank of the next leaf.
func (t Tree) RelocatePath(d *arena.Drain, rank int) (next int) {
	var p path
	t.seekRank(&p, rank)
	next = rank - p.at + int(p.leaf.len)
	d.Charge(t.height)

	// From the leaf up, since moving a node voids the path's step in it.
	for _, s := range p.steps[:t.height] {
		b := s.branch()
		if b.child = d.Offer(b.child); s.at > 0 {
			return next
		}
	}
	t.root = d.Offer(t.root)
	return next
}
