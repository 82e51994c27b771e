package zset

import (
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/btree"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// A Loader fills new sorted sets, one after another.
type Loader struct {
	refs   []arena.Ref // of a large set, in the order in which they came
	pairs  []listpack.Element
	scores [][8]byte
}

// Load gives a new set some of its total members, made by listpack.Of, in any order. The set
// cannot be used until it has them all. If one is repeated, Load reports false, and the set is fit
// only to be freed.
func (l *Loader) Load(z ZSet, members []listpack.Element, scores []float64, total int, limits datatypes.PackLimits) (distinct bool) {
	if len(members) == total && total <= limits.Entries && listpack.Within(members, limits.Value) {
		l.loadPack(z, members, scores)
		return listpack.Distinct(members, 1, z.v.Heap.Hasher)
	}
	if z.isPacked() {
		z.setHeader(&header{})
		l.refs = l.refs[:0]
	}
	x := z.indexed()
	distinct = x.table.Load(len(members), total, func(i int) arena.Ref {
		member := members[i].Text(&z.v.Scratch[0])
		ref, block := x.table.Alloc(btree.MemberAt + sds.Size(len(member)))
		btree.Entry(block).SetScore(scores[i])
		sds.Put(block[btree.MemberAt:], member)
		l.refs = append(l.refs, ref)
		return ref
	})
	if distinct && len(l.refs) == total {
		x.tree.Fill(l.refs)
	}
	return distinct
}

func (l *Loader) loadPack(z ZSet, members []listpack.Element, scores []float64) {
	var room, otherRoom datatypes.Digits
	inOrder := func(i int) bool {
		return scores[i-1] < scores[i] ||
			btree.Before(scores[i-1], members[i-1].Text(&room), scores[i], members[i].Text(&otherRoom))
	}
	l.pairs, l.scores = l.pairs[:0], slices.Grow(l.scores[:0], len(members))[:len(members)]
	sorted := 0
	for ; sorted < len(members) && (sorted == 0 || inOrder(sorted)); sorted++ {
		l.pairs = append(l.pairs, members[sorted], scoreElement(scores[sorted], &l.scores[sorted]))
	}
	p := z.packed()
	p.Splice(0, 0, l.pairs...)
	for i := sorted; i < len(members); i++ {
		member := members[i].Text(&room)
		p.insert(p.place(member, scores[i]), member, scores[i])
	}
}
