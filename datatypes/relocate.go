package datatypes

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// Relocate is Collection.Relocate for a table. It calls move for each entry that the drain wants:
// that is the drain's own Move, unless something else refers to the entries too.
func (t *Table) Relocate(d *arena.Drain, at *Cursor, move func(arena.Ref) arena.Ref) (more bool) {
	var room hashtable.RelocateRoom
	for !d.Spent() {
		var refs []arena.Ref
		at.At[0], refs = t.Table.Relocate(d, at.At[0], room[:0])
		for _, ref := range refs {
			if d.Wants(ref) {
				hash := t.Hash(ref)
				t.Replace(hash, ref, move(ref))
			}
		}
		if at.At[0] == 0 {
			return false
		}
	}
	return true
}
