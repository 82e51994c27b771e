package set

import (
	"cmp"
	"slices"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// AddElement is Add for an element of another set.
func (s Set) AddElement(e listpack.Element, limits Limits) bool {
	if n, ok := e.Int(); ok && s.encoding() == asIntset {
		return s.addToInts(n, limits)
	}
	return s.Add(s.probe(e), limits)
}

// Merge adds the members of other sets.
func (s Set) Merge(others []Set, limits Limits) {
	for _, other := range others {
		for e := range other.Elements {
			s.AddElement(e, limits)
		}
	}
}

// Intersect yields the members that all of one or more sets have. It reorders sets: the smallest
// has the fewest members to try, and the next smallest is the likeliest to rule one out.
func Intersect(sets []Set, yield func(listpack.Element) bool) {
	slices.SortStableFunc(sets, func(a, b Set) int { return cmp.Compare(a.Len(), b.Len()) })
	sets[0].filter(sets[1:], true, yield)
}

// Without yields the members that none of the others has. It looks for each in each of them.
func (s Set) Without(others []Set, yield func(listpack.Element) bool) {
	s.filter(others, false, yield)
}

// batchSize is how many members are looked for together, so that their cache misses overlap.
const batchSize = 32

// filter yields the members that are in all of the others if wanted, or else in none.
func (s Set) filter(others []Set, wanted bool, yield func(listpack.Element) bool) {
	var room [batchSize]listpack.Element
	gathered, left := 0, s.Len()
	for e := range s.Elements {
		room[gathered] = e
		if gathered, left = gathered+1, left-1; gathered < batchSize && left > 0 {
			continue
		}
		batch := room[:gathered]
		for i := 0; i < len(others) && len(batch) > 0; i++ {
			batch = others[i].sift(batch, wanted)
		}
		for _, passed := range batch {
			if !yield(passed) {
				return
			}
		}
		gathered = 0
	}
}

// sift keeps those of a batch that are members if wanted, or else those that are not.
func (s Set) sift(batch []listpack.Element, wanted bool) []listpack.Element {
	switch s.encoding() {
	case asIntset:
		return s.siftByInts(batch, wanted)
	case asListpack:
		return slices.DeleteFunc(batch, func(e listpack.Element) bool { return s.Contains(s.probe(e)) != wanted })
	default:
		return s.siftByTable(batch, wanted)
	}
}

func (s Set) siftByInts(batch []listpack.Element, wanted bool) []listpack.Element {
	ints, index, kept := s.ints().Open(), 0, batch[:0]
	for _, e := range batch {
		n, found := e.Int()
		if found {
			index, found = ints.FindNear(n, index)
		} else {
			found = s.Contains(s.probe(e))
		}
		if found == wanted {
			kept = append(kept, e)
		}
	}
	return kept
}

func (s Set) siftByTable(batch []listpack.Element, wanted bool) []listpack.Element {
	var hashes [batchSize]uint64
	var guesses [batchSize]arena.Ref
	t := s.table()
	for i, e := range batch {
		hashes[i] = t.Hasher.Sum(s.probe(e))
	}
	t.Prefetch(hashes[:len(batch)], guesses[:len(batch)])
	kept := batch[:0]
	for i, e := range batch {
		if found := t.Find(hashes[i], s.probe(e)) != 0; found == wanted {
			kept = append(kept, e)
		}
	}
	return kept
}

// probe spells out an element of another set, where reading this set's own does not disturb it.
func (s Set) probe(e listpack.Element) []byte { return e.Text(&s.v.Scratch[1]) }
