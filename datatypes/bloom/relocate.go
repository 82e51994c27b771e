package bloom

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Relocate implements datatypes.Collection. The cursor is the index of a filter.
func (c Chain) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	for filters, next := c.Filters(), &at.At[0]; *next < uint64(len(filters)); *next++ {
		if d.Spent() {
			return true
		}
		filters[*next].ref = d.Offer(filters[*next].ref)
	}
	return false
}
