package btree

// Walk visits the entries with ranks from from up to to, or the same ones in reverse, until visit
// returns false. The tree must not change meanwhile.
//
// It finds each leaf from the root. That is cheap beside reading the leaf's entries, and spares
// the leaves any links to one another.
func (t Tree) Walk(from, to int, reverse bool, visit func(Entry) bool) {
	var p path
	for from < to {
		var slots []slot
		if reverse {
			t.seekRank(&p, to-1)
			slots = p.leaf.slots[max(p.at+1-(to-from), 0) : p.at+1]
			to -= len(slots)
		} else {
			t.seekRank(&p, from)
			slots = p.leaf.slots[p.at:min(p.at+to-from, int(p.leaf.len))]
			from += len(slots)
		}
		t.prefetchEntries(slots)
		for i := range slots {
			if reverse {
				i = len(slots) - 1 - i
			}
			if !visit(t.Entry(slots[i].ref())) {
				return
			}
		}
	}
}
