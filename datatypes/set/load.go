package set

import (
	"cmp"
	"slices"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// Load fills a new set with total members, in one call or several. They are made by listpack.Of,
// and may be reordered. If one is repeated, Load reports false, and the set is fit only to be freed.
func (s Set) Load(members []listpack.Element, total int, limits Limits) (distinct bool) {
	whole := len(members) == total
	switch {
	case whole && total <= limits.integers() && !slices.ContainsFunc(members, isText):
		return s.loadInts(members)
	case whole && total <= limits.Pack.Entries && listpack.Within(members, limits.Pack.Value):
		s.pack().Splice(0, 0, members...)
		return listpack.Distinct(members, 1, s.v.Heap.Hasher)
	case s.encoding() != asTable:
		s.toTable()
	}
	t := s.table()
	return t.Load(len(members), total, func(i int) arena.Ref {
		member := s.text(members[i])
		ref, entry := t.Alloc(sds.Size(len(member)))
		sds.Put(entry, member)
		return ref
	})
}

func isText(e listpack.Element) bool {
	_, isInt := e.Int()
	return !isInt
}

func intOf(e listpack.Element) int64 {
	n, _ := e.Int()
	return n
}

func (s Set) loadInts(members []listpack.Element) (distinct bool) {
	slices.SortFunc(members, func(a, b listpack.Element) int { return cmp.Compare(intOf(a), intOf(b)) })
	s.setEncoding(asIntset)
	s.ints().Fill(len(members), func(i int) int64 { return intOf(members[i]) })
	return s.ints().Check() == nil
}
