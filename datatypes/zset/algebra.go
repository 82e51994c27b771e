package zset

import (
	"cmp"
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/set"
	"miniredisd/internal/arena"
)

// An Operand is one input of a union, intersection or difference. Without a Value it is empty.
type Operand struct {
	Value  *datatypes.Value
	Plain  bool    // the Value is a plain set, whose members all count as having the score 1
	Weight float64 // multiplies its scores
}

func (o Operand) len() int {
	switch {
	case o.Value == nil:
		return 0
	case o.Plain:
		return set.Of(o.Value).Len()
	}
	return Of(o.Value).Len()
}

// score returns a member's score, with the weight applied. The conversion keeps the compiler
// from fusing the product with a later sum, which would round differently on some processors.
func (o Operand) score(member []byte) (score float64, found bool) {
	if o.Plain {
		return o.Weight, set.Of(o.Value).Contains(member)
	}
	score, found = Of(o.Value).Score(member)
	return float64(score * o.Weight), found
}

// all yields the members and their scores, with the weight applied.
func (o Operand) all(yield func(member []byte, score float64) bool) {
	switch {
	case o.Value == nil:
	case o.Plain:
		for member := range set.Of(o.Value).All() {
			if !yield(member, o.Weight) {
				return
			}
		}
	default:
		for member, score := range Of(o.Value).All() {
			if !yield(member, zeroIfNaN(score*o.Weight)) {
				return
			}
		}
	}
}

// An Aggregate says how a member's scores in several operands become one.
type Aggregate uint8

// The aggregates.
const (
	Sum Aggregate = iota
	Min
	Max
)

func (a Aggregate) of(sofar, next float64) float64 {
	switch {
	case a == Sum:
		return zeroIfNaN(sofar + next)
	case a == Min && next < sofar, a == Max && next > sofar:
		return next
	}
	return sofar
}

// zeroIfNaN gives Redis's answer to zero times infinity, and to the sum of opposite infinities.
func zeroIfNaN(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

// smallestFirst gives an intersection the fewest members to try. It is also the order in which
// Redis adds scores up, which shows in how the sums are rounded.
func smallestFirst(operands []Operand) {
	slices.SortStableFunc(operands, func(a, b Operand) int { return cmp.Compare(a.len(), b.len()) })
}

// Union fills an empty set with the members that are in any operand. It reorders the operands.
func (z ZSet) Union(operands []Operand, aggregate Aggregate) {
	smallestFirst(operands)
	x := z.beginUnsorted()
	for _, o := range operands {
		for member, score := range o.all {
			if hash, ref := x.find(member); ref == 0 {
				x.newEntry(hash, member, score)
			} else {
				entry := x.tree.Entry(ref)
				entry.SetScore(aggregate.of(entry.Score(), score))
			}
		}
	}
	x.sort()
}

// Intersection is Union for the members that are in every operand.
func (z ZSet) Intersection(operands []Operand, aggregate Aggregate) {
	x := z.beginUnsorted()
	Intersect(operands, aggregate, func(member []byte, score float64) bool {
		x.newEntry(x.table.Hasher.Sum(member), member, score)
		return true
	})
	x.sort()
}

// Intersect yields the members that are in every operand, in no order. It reorders the operands.
func Intersect(operands []Operand, aggregate Aggregate, yield func(member []byte, score float64) bool) {
	smallestFirst(operands)
candidates:
	for member, score := range operands[0].all {
		for _, o := range operands[1:] {
			next, found := o.score(member)
			if !found {
				continue candidates
			}
			score = aggregate.of(score, next)
		}
		if !yield(member, score) {
			return
		}
	}
}

// Difference fills an empty set with the members of first that are in none of the others. It
// reorders those.
func (z ZSet) Difference(first Operand, others []Operand) {
	// Of first and each other, go through the smaller and search the larger.
	smallestFirst(others)
	split, _ := slices.BinarySearchFunc(others, max(first.len(), 1), func(o Operand, n int) int { return cmp.Compare(o.len(), n) })
	smaller, larger := others[:split], others[split:]

	x := z.beginUnsorted()
	for member, score := range first.all {
		if !slices.ContainsFunc(larger, func(o Operand) bool { _, found := o.score(member); return found }) {
			x.newEntry(x.table.Hasher.Sum(member), member, score)
		}
	}
	for _, o := range smaller {
		for member := range o.all {
			if hash, ref := x.find(member); ref != 0 {
				x.table.Delete(hash, ref)
			}
		}
	}
	x.sort()
}

// beginUnsorted makes an empty set large, for entries that stay out of the tree until their
// scores are final.
func (z ZSet) beginUnsorted() indexed {
	z.reindex()
	return z.indexed()
}

// sort puts all the entries in the tree.
func (x *indexed) sort() {
	x.tree.InsertAll(slices.AppendSeq(make([]arena.Ref, 0, x.table.Len()), x.table.All()))
}

// Pack makes a large set small, if it is within the limits.
func (z ZSet) Pack(limits datatypes.PackLimits) {
	if z.isPacked() || z.Len() > limits.Entries {
		return
	}
	for member := range z.All() {
		if int64(len(member)) > limits.Value {
			return
		}
	}
	h := *z.header()
	x := h.open(z.v.Heap)
	Create(z.v)
	x.tree.RemoveRange(0, x.tree.Len(), func(ref arena.Ref) {
		entry := x.tree.Entry(ref)
		z.Append(entry.Member(), entry.Score(), limits)
		x.delete(ref)
	})
}
