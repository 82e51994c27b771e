package set

import (
	"slices"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// Load fills a new set with total members, in one call or several. If one is repeated, Load
// reports false, and the set is fit only to be freed.
func (s Set) Load(members *listpack.Batch, total int, limits Limits) (distinct bool) {
	whole := members.Len() == total
	if whole && total <= limits.integers() {
		if integers, ok := members.Integers(); ok {
			slices.Sort(integers)
			return len(slices.Compact(integers)) == total && s.LoadIntegers(integers, limits)
		}
	}
	if whole && total <= limits.Pack.Entries && members.Within(limits.Pack.Value) {
		s.pack().Fill(members)
		return members.Distinct(1, s.v.Heap.Hasher)
	}
	if s.encoding() != asTable {
		s.toTable()
	}
	t := s.table()
	return t.Load(members.Len(), total, func(i int) arena.Ref {
		member := s.text(members.At(i))
		ref, entry := t.Alloc(sds.Size(len(member)))
		sds.Put(entry, member)
		return ref
	})
}

// LoadIntegers fills a new set with integers that ascend, unless they do not suit an intset.
func (s Set) LoadIntegers(integers []int64, limits Limits) (loaded bool) {
	if len(integers) == 0 || len(integers) > limits.integers() {
		return false
	}
	s.setEncoding(asIntset)
	s.ints().Fill(integers)
	return true
}
