package btree

import (
	"slices"

	"miniredisd/internal/arena"
)

// Insert adds an entry, whose member must not be in the tree.
func (t Tree) Insert(ref arena.Ref) {
	entry := t.Entry(ref)
	key := keyOf(entry.Score())
	var p path
	if t.count == 0 {
		t.root = t.newNode(0)
		p.leaf = t.leaf(t.root)
	} else {
		for t.seek(&p, key, entry.Member()); p.leaf.len == leafSlots; t.seek(&p, key, entry.Member()) {
			t.makeRoom(&p, 0)
		}
	}

	l := p.leaf
	hint, inside := l.hint(key)
	l.len++
	copy(l.slots[p.at+1:l.len], l.slots[p.at:])
	l.slots[p.at] = makeSlot(hint, ref)
	if !inside {
		t.fitWindow(l)
	}

	t.count++
	first := p.at == 0
	for _, s := range p.steps[:t.height] {
		b := s.branch()
		b.count++
		if first {
			b.key, b.first = key, ref
		}
		first = first && s.at == 0
	}
}

// makeRoom takes one step towards room in the path's node on a level. The path is void afterwards.
func (t Tree) makeRoom(p *path, level int) {
	if level == t.height {
		root := t.newNode(level + 1)
		n := t.inner(root)
		n.len, n.branches[0] = 1, t.describe(t.root, level)
		t.root, t.height = root, level+1
		return
	}

	s, full := p.steps[level], capacity(level)
	pair, size := t.smallerPair(s, level)
	switch {
	case size <= 2*full-max(full/8, 2): // Both must end up with room, and enough to repay the move.
		t.share(pair, level, size/2)
	case s.node.len == fanout:
		t.makeRoom(p, level+1)
	default:
		t.split(s, level, t.splitPoint(p, level))
	}
}

// splitPoint returns how much a full node should keep. Entries that arrive at one end of the tree
// will likely go on doing so, and then nothing would ever fill the half that they leave behind.
func (t Tree) splitPoint(p *path, level int) int {
	first, last := level == 0 && p.at == 0, level == 0 && p.at == leafSlots
	for _, s := range p.steps[:t.height] {
		last = last && s.at == s.node.len-1
	}
	switch {
	case first: // Only in the first leaf does an entry go before all the others.
		return 1
	case last:
		return leafSlots - 1
	}
	return capacity(level) / 2
}

// split moves all but keep of a node's contents to a new sibling.
func (t Tree) split(s step, level, keep int) {
	s.node.len = len(slices.Insert(s.node.used(), s.at+1, branch{child: t.newNode(level)}))
	t.share(s, level, keep)
	if level == 0 {
		t.fitWindow(t.leaf(s.branch().child))
	}
}
