package zset

import (
	"bytes"
	"iter"

	"miniredisd/datatypes/btree"
)

// A Span is the ranks from From up to, but not including, To.
type Span struct{ From, To int }

// Len returns the number of ranks.
func (s Span) Len() int { return s.To - s.From }

// Page returns up to count ranks after skipping some, from the start of s or, with reverse, its end.
func (s Span) Page(skip, count int, reverse bool) Span {
	skip = min(skip, s.Len())
	count = min(count, s.Len()-skip)
	if reverse {
		return Span{s.To - skip - count, s.To - skip}
	}
	return Span{s.From + skip, s.From + skip + count}
}

// A ScoreBound is one end of a range of scores.
type ScoreBound struct {
	Score     float64
	Exclusive bool
}

// ByScore returns the ranks of the members with scores from low to high.
func (z ZSet) ByScore(low, high ScoreBound) Span {
	if z.isPacked() {
		below := func(pair []byte, limit float64, orEqual bool) bool {
			score, _ := readScore(pair)
			return score < limit || orEqual && score == limit
		}
		return z.packed().span(
			func(pair []byte) bool { return below(pair, low.Score, low.Exclusive) },
			func(pair []byte) bool { return below(pair, high.Score, !high.Exclusive) })
	}
	tree := z.indexed().tree
	from := tree.CountBelow(low.Score, low.Exclusive)
	return Span{from, max(from, tree.CountBelow(high.Score, !high.Exclusive))}
}

// A LexBound is one end of a range of members.
type LexBound struct {
	Member    []byte
	Exclusive bool
	Infinity  int // -1 is before every member and +1 after; either overrides the rest
}

func (b LexBound) above(member []byte, orEqual bool) bool {
	if b.Infinity != 0 {
		return b.Infinity > 0
	}
	order := bytes.Compare(b.Member, member)
	return order > 0 || orEqual && order == 0
}

// ByLex returns the ranks of the members from low to high. That means something only if they all
// have the same score.
func (z ZSet) ByLex(low, high LexBound) Span {
	before := func(member []byte) bool { return low.above(member, low.Exclusive) }
	within := func(member []byte) bool { return high.above(member, !high.Exclusive) }
	if z.isPacked() {
		p := z.packed()
		return p.span(
			func(pair []byte) bool { return before(p.readMember(pair)) },
			func(pair []byte) bool { return within(p.readMember(pair)) })
	}
	tree := z.indexed().tree
	from := tree.CountWhile(func(e btree.Entry) bool { return before(e.Member()) })
	to := tree.CountWhile(func(e btree.Entry) bool { return within(e.Member()) })
	return Span{from, max(from, to)}
}

// Range yields the members of a span with their scores, in order or in reverse. The set must not
// change meanwhile.
func (z ZSet) Range(s Span, reverse bool) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { z.walk(s, reverse, yield) }
}

func (z ZSet) walk(s Span, reverse bool, visit func(member []byte, score float64) bool) {
	if z.isPacked() {
		z.packed().walk(s, reverse, visit)
		return
	}
	z.indexed().tree.Walk(s.From, s.To, reverse, func(e btree.Entry) bool { return visit(e.Member(), e.Score()) })
}

// RemoveRange removes the members of a span.
func (z ZSet) RemoveRange(s Span) {
	if z.isPacked() {
		_, body := z.packed().Open()
		z.packed().Splice(skipPairs(body, 0, s.From), 2*s.Len())
		return
	}
	x := z.indexed()
	x.tree.RemoveRange(s.From, s.To, x.delete)
}
