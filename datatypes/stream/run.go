package stream

// A Run is the entries of one node, of which there is at least one.
type Run struct{ n node }

// Runs visits the nodes in order. No entry may be added or removed meanwhile.
func (s Stream) Runs(visit func(Run) bool) {
	if s.nodes().ascend(key{}, func(it item) bool { return visit(Run{s.node(it)}) }) && s.header().inTail {
		visit(Run{s.tailNode()})
	}
}

// Len returns the number of entries.
func (r Run) Len() int { return int(r.n.header().live) }

// First returns the oldest entry.
func (r Run) First() Entry {
	e, _ := r.n.entryAt(r.n.start())
	return e
}

// Entries visits the entries in order.
func (r Run) Entries(visit func(Entry) bool) {
	for at, end := r.n.start(), r.n.end(); at < end; {
		var e Entry
		if e, at = r.n.entryAt(at); !visit(e) {
			return
		}
	}
}

// SharesNames reports whether two unread entries of a run both use its field names. Others may
// have equal names all the same.
func (e *Entry) SharesNames(other Entry) bool { return e.names != nil && other.names != nil }
