package zset

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/set"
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

func (o Operand) prefetch(hint *datatypes.Hint) (more bool) {
	if o.Plain {
		return set.Of(o.Value).Prefetch(hint)
	}
	return Of(o.Value).Prefetch(hint)
}

// each yields the members and their scores, with the weight applied. They are about to be looked
// up somewhere, and prefetch is for that place.
func (o Operand) each(prefetch func(*datatypes.Hint) bool, yield func(member []byte, score float64) bool) {
	switch {
	case o.Value == nil:
	case o.Plain:
		for member := range set.Of(o.Value).Elements {
			if !yield(member.Text(&o.Value.Scratch[0]), o.Weight) {
				return
			}
		}
	default:
		Of(o.Value).walkAhead(prefetch, func(member []byte, score float64) bool {
			return yield(member, zeroIfNaN(score*o.Weight))
		})
	}
}

// walkAhead yields every member. For a large set it first takes each batch of them through the
// rounds of prefetching, so that their lookups wait for memory together.
func (z ZSet) walkAhead(prefetch func(*datatypes.Hint) bool, yield func(member []byte, score float64) bool) {
	const batch = 64
	if z.isPacked() || z.Len() <= batch {
		z.all(yield)
		return
	}
	hints, scores := make([]datatypes.Hint, 0, batch), make([]float64, 0, batch)
	for from := 0; from < z.Len(); from += batch {
		hints, scores = hints[:0], scores[:0]
		z.walk(Span{from, min(from+batch, z.Len())}, false, func(member []byte, score float64) bool {
			hints, scores = append(hints, datatypes.Hint{Member: member}), append(scores, score)
			return true
		})
		for more := true; more; {
			for i := range hints {
				more = prefetch(&hints[i]) // They all take as many rounds.
				hints[i].Round++
			}
		}
		for i := range hints {
			if !yield(hints[i].Member, scores[i]) {
				return
			}
		}
	}
}
