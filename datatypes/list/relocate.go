package list

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Relocate implements datatypes.Collection. The cursor is the index of a node.
func (l List) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	if l.isSmall() {
		return false
	}
	next := &at.At[0]
	if h := l.large(); *next == 0 {
		h.directory = d.Offer(h.directory)
	}
	for nodes := l.nodes(); *next < uint64(len(nodes)); *next++ {
		if d.Spent() {
			return true
		}
		nodes[*next].ref = d.Offer(nodes[*next].ref)
	}
	return false
}
