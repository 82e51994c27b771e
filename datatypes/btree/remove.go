package btree

import "miniredisd/internal/arena"

// Remove takes an entry out of the tree.
func (t Tree) Remove(ref arena.Ref) {
	var p path
	t.seekEntry(&p, ref)
	t.cut(&p, 1)
}

// RemoveRange takes out the entries with ranks from from up to to, and passes each to release.
func (t Tree) RemoveRange(from, to int, release func(arena.Ref)) {
	var p path
	for from < to {
		t.seekRank(&p, from)
		slots := p.leaf.slots[p.at:min(p.at+to-from, int(p.leaf.len))]
		t.prefetchEntries(slots)
		for _, s := range slots {
			release(s.ref())
		}
		t.cut(&p, len(slots))
		to -= len(slots)
	}
}

// cut removes n slots from the end of a path, without reading their entries, and mends the
// nodes above.
func (t Tree) cut(p *path, n int) {
	l := p.leaf
	copy(l.slots[p.at:], l.slots[p.at+n:l.len])
	l.len -= int32(n)
	t.count -= n

	first := p.at == 0
	for level, s := range p.steps[:t.height] {
		b := s.branch()
		b.count -= n
		switch {
		case b.count == 0:
			t.prune(s)
		case first:
			*b = t.describe(b.child, level)
			fallthrough
		default:
			t.mergeIfSparse(s, level)
		}
		first = first && s.at == 0
	}

	for ; t.height > 0 && t.inner(t.root).len == 1; t.height-- {
		old := t.root
		t.root = t.inner(old).branches[0].child
		t.freeNode(old)
	}
	if t.count == 0 {
		t.freeNode(t.root)
		t.root = 0
	}
}

// mergeIfSparse joins a node to a neighbour, if that leaves enough room not to split again soon.
func (t Tree) mergeIfSparse(s step, level int) {
	full := capacity(level)
	if t.size(s.branch(), level) > full/2 {
		return
	}
	if pair, size := t.smallerPair(s, level); size <= full-full/8 {
		t.share(pair, level, size)
	}
}

// FreeSome frees up to so many nodes, and reports whether any is left. It reads no entries. Until
// none is left, the tree is good for nothing else.
func (t Tree) FreeSome(nodes int) (more bool) {
	for ; nodes > 0 && t.root != 0; nodes-- {
		// Find the last node that has no children.
		var last step
		for level, node := t.height, t.root; level > 0 && t.inner(node).len > 0; level-- {
			last = step{t.inner(node), t.inner(node).len - 1}
			node = last.branch().child
		}
		if last.node != nil {
			t.prune(last)
		} else {
			t.freeNode(t.root)
			*t.Header = Header{}
		}
	}
	return t.root != 0
}
