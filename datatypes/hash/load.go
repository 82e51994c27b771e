package hash

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// Load fills a new hash with total fields, in one call or several. Pairs are fields and values in
// turn. Deadlines has one for each field, or is empty. If a field is repeated, Load reports false,
// and the hash is fit only to be freed.
func (h Hash) Load(pairs *listpack.Batch, deadlines []int64, total int, limits datatypes.PackLimits) (distinct bool) {
	n := pairs.Len() / pair
	if n == total && n <= limits.Entries && pairs.Within(limits.Value) {
		h.loadPack(pairs, deadlines)
		return pairs.Distinct(pair, h.v.Heap.Hasher)
	}
	if !h.isTable() {
		h.createTable()
	}
	t := h.table()
	return t.Load(n, total, func(i int) arena.Ref {
		deadline := int64(Never)
		if len(deadlines) > 0 {
			deadline = deadlines[i]
			t.countDeadline(Never, deadline)
		}
		return t.newEntry(pairs.At(pair*i).Text(&h.v.Scratch[0]), pairs.At(pair*i+1), deadline)
	})
}

func (h Hash) loadPack(pairs *listpack.Batch, deadlines []int64) {
	if len(deadlines) == 0 {
		h.pack().Fill(pairs)
		return
	}
	h.AllowDeadlines()
	for i, deadline := range deadlines {
		h.pack().insert(record{pairs.At(pair * i), pairs.At(pair*i + 1), deadline})
	}
}
