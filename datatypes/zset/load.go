package zset

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/btree"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// A Loader fills new sorted sets, one after another.
type Loader struct {
	refs  []arena.Ref // of a large set, in the order in which they came
	pairs listpack.Batch
}

// Load gives a new set some of its total members, in any order. The set cannot be used until it
// has them all. If one is repeated, Load reports false, and the set is fit only to be freed.
func (l *Loader) Load(z ZSet, members *listpack.Batch, scores []float64, total int, limits datatypes.PackLimits) (distinct bool) {
	if members.Len() == total && total <= limits.Entries && members.Within(limits.Value) {
		l.loadPack(z, members, scores)
		return members.Distinct(1, z.v.Heap.Hasher)
	}
	if z.isPacked() {
		z.setHeader(&header{})
		l.refs = l.refs[:0]
	}
	x := z.indexed()
	distinct = x.table.Load(members.Len(), total, func(i int) arena.Ref {
		member := members.At(i).Text(&z.v.Scratch[0])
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

func (l *Loader) loadPack(z ZSet, members *listpack.Batch, scores []float64) {
	var room, otherRoom datatypes.Digits
	var score [8]byte
	inOrder := func(i int) bool {
		return scores[i-1] < scores[i] ||
			btree.Before(scores[i-1], members.At(i-1).Text(&room), scores[i], members.At(i).Text(&otherRoom))
	}
	l.pairs.Reset()
	sorted := 0
	for ; sorted < len(scores) && (sorted == 0 || inOrder(sorted)); sorted++ {
		l.pairs.AddAsIs(members.At(sorted))
		l.pairs.AddAsIs(scoreElement(scores[sorted], &score))
	}
	p := z.packed()
	p.Fill(&l.pairs)
	for i := sorted; i < len(scores); i++ {
		member := members.At(i).Text(&room)
		p.insert(p.place(member, scores[i]), member, scores[i])
	}
}
