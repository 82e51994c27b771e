package stream

// Delete removes the entry with an ID, and reports whether there was one.
func (s Stream) Delete(id ID) bool {
	n, at := s.locate(id)
	if n == nil {
		return false
	}
	_, _, next, _ := n.idAt(at)
	s.cut(n, at, next, 1)
	if h := s.header(); h.MaxDeleted.Less(id) {
		h.MaxDeleted = id
	}
	return true
}

// A Trim says which of the oldest entries to remove.
type Trim struct {
	// Keep is how many entries to leave. If ByID, those at or after MinID are left too.
	Keep  int
	ByID  bool
	MinID ID
	// WholeNodes stops at the first node that would not go entirely, which saves reading any entry.
	WholeNodes bool
	// Limit, unless zero, stops at the first node that would bring the number removed past it.
	Limit int
}

// covers reports whether an entry is old enough to go.
func (t *Trim) covers(id ID) bool { return !t.ByID || id.Less(t.MinID) }

// Trim removes entries from the front, and returns how many.
func (s Stream) Trim(t Trim) (removed int) {
	for s.Len() > t.Keep {
		n := s.oldest()
		live, excess := int(n.header().live), s.Len()-t.Keep
		if t.Limit > 0 && removed+live > t.Limit {
			break
		}
		if live <= excess && t.covers(n.header().top) {
			s.cut(n, n.start(), n.end(), live)
			removed += live
			continue
		}
		if t.WholeNodes {
			break
		}
		at, count := n.start(), 0
		for ; count < min(live, excess); count++ {
			id, _, next, _ := n.idAt(at)
			if !t.covers(id) {
				break
			}
			at = next
		}
		if count > 0 {
			s.cut(n, n.start(), at, count)
		}
		if removed += count; count < live {
			break
		}
	}
	return removed
}

// cut removes the count entries between two offsets of a node, and the node if that empties it.
func (s Stream) cut(n node, from, to, count int) {
	n.cut(from, to, count)
	h, base, empty := s.header(), key{id: n.header().base}, n.header().live == 0
	h.length -= count
	switch nodes := s.nodes(); {
	case h.inTail && base.id == s.tailNode().header().base:
		h.inTail = !empty
		s.fitTail()
	case empty:
		nodes.free(nodes.find(base).ref())
		nodes.remove(base)
	case wasteful(n.end(), len(n)):
		s.resizeNode(nodes.find(base), n.end())
	}
}
