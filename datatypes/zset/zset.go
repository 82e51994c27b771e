// Package zset is the sorted set: distinct members, each with a score, in order of score and then
// of member. A member's rank is the number of members before it.
//
// The first byte of the value says which of two layouts follows. A small set is a listpack, in
// order. A score there is a big-endian double without its trailing zero bytes, so 100 takes two
// bytes, and none is ever parsed:
//
//	| 0 | listpack: member, score, member, score … |
//
// A large set has one block, an entry, for each member. A hash table finds entries by member, and
// a B+tree (see package btree) by score or rank. Neither holds a copy of the member or the score:
//
//	| 1 | table | tree |
//	        |       +------> leaves  -----+
//	        |                             v
//	        +--------------> buckets ---> | score | member |
//
// OBJECT ENCODING calls that layout "skiplist", after what Redis uses. A set becomes large when it
// passes either limit on listpacks, and stays so.
//
// Every kind of range is first turned into a Span of ranks. Counting, reading and removing are
// then each written once, and an offset into a range costs nothing.
package zset

import (
	"iter"

	"miniredisd/datatypes"
)

const (
	layoutPacked = iota
	layoutIndexed
)

// A ZSet is a handle on a sorted set. A member that it gives out is valid until the next is read
// or the set changes. No score may be NaN.
type ZSet struct{ v *datatypes.Value }

// Create makes v an empty sorted set.
func Create(v *datatypes.Value) ZSet {
	const emptySize = 3
	z := ZSet{v}
	v.Resize(emptySize, 0)[0] = layoutPacked
	z.packed().Create()
	return z
}

// Of returns the sorted set in v.
func Of(v *datatypes.Value) ZSet { return ZSet{v} }

func (z ZSet) isPacked() bool { return z.v.Bytes()[0] == layoutPacked }

// Len returns the number of members.
func (z ZSet) Len() int {
	if z.isPacked() {
		return z.packed().Len() / 2
	}
	return z.header().table.Len()
}

// Score returns a member's score.
func (z ZSet) Score(member []byte) (score float64, found bool) {
	if z.isPacked() {
		_, score, found = z.packed().find(member)
		return score, found
	}
	x := z.indexed()
	if _, ref := x.find(member); ref != 0 {
		return x.tree.Entry(ref).Score(), true
	}
	return 0, false
}

// Rank returns a member's rank and score.
func (z ZSet) Rank(member []byte) (rank int, score float64, found bool) {
	if z.isPacked() {
		return z.packed().rank(member)
	}
	x := z.indexed()
	if _, ref := x.find(member); ref != 0 {
		return x.tree.Rank(ref), x.tree.Entry(ref).Score(), true
	}
	return 0, 0, false
}

// Remove removes a member, and reports whether it was there.
func (z ZSet) Remove(member []byte) bool {
	if z.isPacked() {
		at, _, found := z.packed().find(member)
		if found {
			z.packed().Splice(at, 2)
		}
		return found
	}
	x := z.indexed()
	hash, ref := x.find(member)
	if ref != 0 {
		x.tree.Remove(ref)
		x.table.Delete(hash, ref)
	}
	return ref != 0
}

// All yields every member and its score, in order.
func (z ZSet) All() iter.Seq2[[]byte, float64] { return z.all }

func (z ZSet) all(yield func([]byte, float64) bool) { z.walk(Span{0, z.Len()}, false, yield) }

// Scan visits the members at a cursor and returns the next cursor, with the guarantees of
// hashtable.Table.Scan. A small set is visited whole.
func (z ZSet) Scan(cursor uint64, visit func(member []byte, score float64)) (next uint64) {
	if z.isPacked() {
		for member, score := range z.all {
			visit(member, score)
		}
		return 0
	}
	x := z.indexed()
	return x.scan(cursor, visit)
}

// Pick visits members picked at random.
func (z ZSet) Pick(pick datatypes.Pick, visit func(member []byte, score float64)) {
	if z.isPacked() {
		z.packed().pick(pick, visit)
		return
	}
	x := z.indexed()
	x.pick(pick, visit)
}
