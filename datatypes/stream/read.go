package stream

// Ascend visits the entries from one ID to another, both included, until visit returns false.
// No entry may be added or removed meanwhile.
func (s Stream) Ascend(from, to ID, visit func(Entry) bool) {
	inNode := func(n node) bool {
		for at, end := n.seek(from), n.end(); at < end; {
			var e Entry
			if e, at = n.entryAt(at); to.Less(e.ID) || !visit(e) {
				return false
			}
		}
		return true
	}
	var start key
	if n := s.nodeFor(from); n != nil {
		start.id = n.header().base
	}
	if s.nodes().ascend(start, func(it item) bool { return inNode(s.node(it)) }) && s.header().inTail {
		inNode(s.tailNode())
	}
}

// Descend is Ascend in reverse: it starts at to, and ends at from.
func (s Stream) Descend(from, to ID, visit func(Entry) bool) {
	for n := s.nodeFor(to); n != nil; {
		at := n.end()
		if after, ok := to.Next(); ok {
			at = n.seek(after)
		}
		for at > n.start() {
			at = n.before(at)
			if e, _ := n.entryAt(at); e.ID.Less(from) || !visit(e) {
				return
			}
		}
		to, _ = n.header().base.Previous()
		n = s.nodeFor(to)
	}
}

// Get returns the entry with an ID.
func (s Stream) Get(id ID) (e Entry, found bool) {
	n, at := s.locate(id)
	if n == nil {
		return Entry{}, false
	}
	e, _ = n.entryAt(at)
	return e, true
}

// locate returns the node and offset of the entry with an ID, or nil.
func (s Stream) locate(id ID) (n node, at int) {
	if n = s.nodeFor(id); n == nil {
		return nil, 0
	}
	if at = n.seek(id); at == n.end() {
		return nil, 0
	}
	if found, _, _, _ := n.idAt(at); found != id {
		return nil, 0
	}
	return n, at
}

// First returns the ID of the oldest entry, or zero if there is none.
func (s Stream) First() (id ID) {
	if s.Len() > 0 {
		n := s.oldest()
		id, _, _, _ = n.idAt(n.start())
	}
	return id
}

// Last returns the ID of the newest entry, or zero if there is none.
func (s Stream) Last() (id ID) {
	if n := s.newest(); n != nil {
		id, _, _, _ = n.idAt(n.before(n.end()))
	}
	return id
}
