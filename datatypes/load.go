package datatypes

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// Load adds n entries to a table that is expected to end up with so many. newEntry makes the ith
// with Alloc. If a key is repeated, Load reports false, having added only some.
func (t *Table) Load(n, expected int, newEntry func(i int) arena.Ref) (distinct bool) {
	var room [hashtable.PrefetchSize]arena.Ref
	for done := 0; done < n; done += len(room) {
		refs := room[:min(len(room), n-done)]
		for i := range refs {
			refs[i] = newEntry(done + i)
		}
		if added := t.InsertBatch(refs, expected); added < len(refs) {
			for _, ref := range refs[added:] {
				t.Free(ref)
			}
			return false
		}
	}
	return true
}
