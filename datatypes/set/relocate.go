package set

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Relocate implements datatypes.Collection.
func (s Set) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	if s.encoding() != asTable {
		return false
	}
	t := s.table()
	return t.Relocate(d, at, d.Move)
}
