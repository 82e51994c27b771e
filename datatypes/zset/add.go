package zset

import (
	"math"

	"miniredisd/datatypes"
)

// Options say when and how Add sets a score. The zero Options always set it.
type Options struct {
	OnlyNew      bool // NX: leave members that exist alone
	OnlyExisting bool // XX: add no member
	OnlyGreater  bool // GT: never lower a score
	OnlyLess     bool // LT: never raise a score
	Increment    bool // INCR: add to the score that is there
}

// An Outcome is what Add did.
type Outcome uint8

// The outcomes. Only the first two are changes.
const (
	Added      Outcome = iota
	Updated            // the member has another score
	Unchanged          // it had that score already
	Skipped            // the options ruled it out
	NotANumber         // the increment and the score are opposite infinities
)

// Changed reports whether the set is different now.
func (o Outcome) Changed() bool { return o <= Updated }

// decide returns what to do about a member, and the score that it should end up with.
func (o Options) decide(score, old float64, exists bool) (float64, Outcome) {
	switch {
	case exists && o.OnlyNew, !exists && o.OnlyExisting:
		return old, Skipped
	case !exists:
		return score, Added
	case o.Increment:
		score += old
	}
	switch {
	case math.IsNaN(score):
		return old, NotANumber
	case o.OnlyGreater && score <= old, o.OnlyLess && score >= old:
		return old, Skipped
	case score == old:
		return score, Unchanged
	}
	return score, Updated
}

// Add adds a member or changes its score, and returns the score that it has now. The member must
// not be a slice of this set.
func (z ZSet) Add(member []byte, score float64, options Options, limits datatypes.PackLimits) (float64, Outcome) {
	if z.isPacked() {
		p := z.packed()
		at, old, exists := p.find(member)
		score, outcome := options.decide(score, old, exists)
		switch {
		case outcome == Updated:
			p.move(at, member, score)
		case outcome == Added && z.admits(member, limits):
			p.insert(p.place(member, score), member, score)
		case outcome == Added:
			z.Append(member, score, limits)
		}
		return score, outcome
	}

	x := z.indexed()
	hash, ref := x.find(member)
	var old float64
	if ref != 0 {
		old = x.tree.Entry(ref).Score()
	}
	score, outcome := options.decide(score, old, ref != 0)
	switch outcome {
	case Added:
		x.tree.Insert(x.newEntry(hash, member, score))
	case Updated:
		x.tree.Remove(ref)
		x.tree.Entry(ref).SetScore(score)
		x.tree.Insert(ref)
	}
	return score, outcome
}

// Append is a quicker Add for a new member that comes after all the others.
func (z ZSet) Append(member []byte, score float64, limits datatypes.PackLimits) {
	if z.isPacked() {
		if z.admits(member, limits) {
			_, body := z.packed().Open()
			z.packed().insert(len(body), member, score)
			return
		}
		z.reindex()
	}
	x := z.indexed()
	x.insert(member, score)
}

// Expect gets the set ready for so many members, so that it is not packed only to be unpacked.
func (z ZSet) Expect(members int, limits datatypes.PackLimits) {
	if members > limits.Entries && z.isPacked() {
		z.reindex()
	}
}

// admits reports whether a small set can take a new member and stay small.
func (z ZSet) admits(member []byte, limits datatypes.PackLimits) bool {
	return z.Len() < limits.Entries && int64(len(member)) <= limits.Value
}
