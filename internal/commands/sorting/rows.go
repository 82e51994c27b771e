package sorting

import (
	"encoding/binary"
	"math"

	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/object"
)

const errNotNumber = engine.Error("ERR One or more scores can't be converted into double")

// A row is an element on its way through SORT. It has offsets into the sorter's text, where
// slices would give the collector millions of pointers to follow.
type row struct {
	start, end int // the element

	// Rows are ordered by rank, which settles most comparisons without leaving the row, and then
	// by some text.
	rank             uint64
	tieStart, tieEnd int
}

// selectRows leaves in s.rows the elements of the result, in order.
func (s *sorter) selectRows(source *object.Object) error {
	t := source.Type()
	if t != object.TypeList && t != object.TypeSet && t != object.TypeZSet {
		return engine.ErrWrongType
	}
	if s.unsorted && t == object.TypeSet && (s.store || s.c.InScript()) {
		// A set's order differs from one server to the next, and what is stored, or what a script
		// may store, must not.
		s.unsorted, s.alpha, s.by = false, true, pattern{self: true}
	}

	n := source.Collection().Len()
	from, to := s.window(n)
	if s.unsorted {
		s.load(source, from, to, s.descending)
		return nil
	}
	s.load(source, 0, n, false)
	for i := range s.rows {
		if err := s.weigh(&s.rows[i]); err != nil {
			return err
		}
	}
	if s.alpha {
		s.rankTexts()
	}
	if s.descending {
		for i := range s.rows {
			s.rows[i].rank = ^s.rows[i].rank
		}
	}
	order(s.rows, from, to, s.compare)
	s.rows = s.rows[from:to]
	return nil
}

// load copies the elements between two positions in the collection's own order, or its reverse.
func (s *sorter) load(source *object.Object, from, to int, reverse bool) {
	s.rows = make([]row, 0, to-from)
	add := func(element []byte) {
		start, end := s.keep(element)
		s.rows = append(s.rows, row{start: start, end: end, tieStart: start, tieEnd: end})
	}

	switch v := source.Value(); source.Type() {
	case object.TypeList:
		end := list.Left
		if reverse {
			end = list.Right
		}
		for element := range list.Of(v).Walk(end, from, to-from) {
			add(element)
		}
	case object.TypeZSet:
		z := zset.Of(v)
		if reverse {
			from, to = z.Len()-to, z.Len()-from
		}
		for member := range z.Range(zset.Span{From: from, To: to}, reverse) {
			add(member)
		}
	default: // A set has no order to reverse.
		position := 0
		for member := range set.Of(v).All() {
			if position++; position > to {
				break
			} else if position > from {
				add(member)
			}
		}
	}
}

func (s *sorter) keep(text []byte) (start, end int) {
	s.text = append(s.text, text...)
	return len(s.text) - len(text), len(s.text)
}

// weigh ranks a row by what BY finds for it. Nothing is the number 0, or less than any text.
func (s *sorter) weigh(r *row) error {
	weight, found := s.text[r.start:r.end], true
	if !s.by.self {
		var err error
		if weight, found, err = s.follow(&s.by, weight); err != nil {
			return err
		}
		if s.alpha {
			r.tieStart, r.tieEnd = s.keep(weight)
		}
	}
	if s.alpha {
		if found {
			r.rank = 1
		}
		return nil
	}
	score, isNumber := 0.0, true
	if found {
		score, isNumber = number.ParseDouble(weight)
	}
	if !isNumber {
		return errNotNumber
	}
	r.rank = rankOfScore(score)
	return nil
}

// rankTexts adds to each rank seven bytes of its text, from where the texts start to differ.
func (s *sorter) rankTexts() {
	var shared []byte
	for i, r := range s.rows {
		text, n := s.text[r.tieStart:r.tieEnd], 0
		if i == 0 {
			shared = text
		}
		for n < min(len(shared), len(text)) && shared[n] == text[n] {
			n++
		}
		shared = shared[:n]
	}
	for i := range s.rows {
		r := &s.rows[i]
		var digits [8]byte
		copy(digits[1:], s.text[r.tieStart+len(shared):r.tieEnd])
		r.rank += binary.BigEndian.Uint64(digits[:])
	}
}

// rankOfScore relies on a float's bits growing with its magnitude.
func rankOfScore(score float64) uint64 {
	const zero = 1 << 63
	if score < 0 {
		return zero - math.Float64bits(-score)
	}
	return zero | math.Float64bits(score)
}
