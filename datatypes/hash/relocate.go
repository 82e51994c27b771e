package hash

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Relocate implements datatypes.Collection.
func (h Hash) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	if !h.isTable() {
		return false
	}
	t := h.table()
	return t.Relocate(d, at, d.Move)
}
