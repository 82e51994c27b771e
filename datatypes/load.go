package datatypes

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// Load adds n entries to a table that is expected to end up with so many. newEntry makes the ith
// with Alloc. If a key is repeated, Load reports false, having added only some.
func (t *Table) Load(n, expected int, newEntry func(i int) arena.Ref) (distinct bool) {
	var batch hashtable.Batch
	for i := range n {
		if !t.Queue(&batch, newEntry(i)) && i < n-1 {
			continue
		}
		if _, rejected := t.InsertBatch(&batch, expected); len(rejected) > 0 {
			for _, ref := range rejected {
				t.Free(ref)
			}
			return false
		}
	}
	return true
}
