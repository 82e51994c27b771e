package zset

import (
	"cmp"
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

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
func (z ZSet) Union(operands []Operand, aggregate Aggregate, limits datatypes.PackLimits) {
	smallestFirst(operands)
	var h header
	x := h.open(z.v.Heap)
	for _, o := range operands {
		o.each(x.prefetch, func(member []byte, score float64) bool {
			if hash, ref := x.find(member); ref == 0 {
				x.newEntry(hash, member, score)
			} else {
				entry := x.tree.Entry(ref)
				entry.SetScore(aggregate.of(entry.Score(), score))
			}
			return true
		})
	}
	z.adopt(&h, limits)
}

// Intersection is Union for the members that are in every operand.
func (z ZSet) Intersection(operands []Operand, aggregate Aggregate, limits datatypes.PackLimits) {
	var h header
	x := h.open(z.v.Heap)
	Intersect(operands, aggregate, func(member []byte, score float64) bool {
		x.newEntry(x.table.Hasher.Sum(member), member, score)
		return true
	})
	z.adopt(&h, limits)
}

// Intersect yields the members that are in every operand, in no order. It reorders the operands.
func Intersect(operands []Operand, aggregate Aggregate, yield func(member []byte, score float64) bool) {
	smallestFirst(operands)
	second := operands[min(1, len(operands)-1)]
	operands[0].each(second.prefetch, func(member []byte, score float64) bool {
		for _, o := range operands[1:] {
			next, found := o.score(member)
			if !found {
				return true
			}
			score = aggregate.of(score, next)
		}
		return yield(member, score)
	})
}

// Difference fills an empty set with the members of first that are in none of the others. It
// reorders those.
func (z ZSet) Difference(first Operand, others []Operand, limits datatypes.PackLimits) {
	// Of first and each other, go through the smaller and search the larger.
	smallestFirst(others)
	split, _ := slices.BinarySearchFunc(others, max(first.len(), 1), func(o Operand, n int) int { return cmp.Compare(o.len(), n) })
	smaller, larger := others[:split], others[split:]

	var h header
	x := h.open(z.v.Heap)
	prefetch := x.prefetch
	if len(larger) > 0 {
		prefetch = larger[0].prefetch
	}
	first.each(prefetch, func(member []byte, score float64) bool {
		if !slices.ContainsFunc(larger, func(o Operand) bool { _, found := o.score(member); return found }) {
			x.newEntry(x.table.Hasher.Sum(member), member, score)
		}
		return true
	})
	for _, o := range smaller {
		o.each(x.prefetch, func(member []byte, _ float64) bool {
			if hash, ref := x.find(member); ref != 0 {
				x.table.Delete(hash, ref)
			}
			return true
		})
	}
	z.adopt(&h, limits)
}

// adopt fills an empty set with entries that were kept out of the tree until their scores were
// final, and so are only in the table.
func (z ZSet) adopt(h *header, limits datatypes.PackLimits) {
	x := h.open(z.v.Heap)
	var room [128]arena.Ref
	refs := slices.Grow(room[:0], x.table.Len())
	for ref := range x.table.All() {
		refs = append(refs, ref)
	}
	x.tree.Sort(refs)

	tooLong := func(ref arena.Ref) bool { return int64(len(x.tree.Entry(ref).Member())) > limits.Value }
	if len(refs) <= limits.Entries && !slices.ContainsFunc(refs, tooLong) {
		z.packed().fill(x.tree, refs)
		for more := true; more; {
			more = x.table.FreeSome()
		}
		return
	}

	const ahead = 8
	for i, ref := range refs {
		x.tree.Arena.Prefetch(refs[min(i+ahead, len(refs)-1)])
		x.tree.Insert(ref)
	}
	z.setHeader(h)
}
