package set

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/intset"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/internal/number"
)

func (l Limits) integers() int { return min(l.Integers, intset.MaxLen) }

// expect chooses a layout for members that are about to be added. Like Redis, it goes straight
// to a table if they alone are too many, even though some may turn out to be repeats.
func (s Set) expect(first []byte, count int, limits Limits) {
	if s.encoding() == asListpack && s.Len() == 0 && count <= limits.integers() {
		if _, ok := number.ParseInt(first); ok {
			s.setEncoding(asIntset)
			s.ints().Create()
		}
	}
	if e := s.encoding(); e == asIntset && count > limits.integers() || e == asListpack && count > limits.Pack.Entries {
		s.toTable()
	}
}

// leaveInts converts an intset that is about to be given something other than an integer.
func (s Set) leaveInts(limits datatypes.PackLimits) {
	fits := s.Len() < limits.Entries
	for member := range s.All() {
		fits = fits && int64(len(member)) <= limits.Value
	}
	if fits {
		s.toPack()
	} else {
		s.toTable()
	}
}

// toPack converts an intset.
func (s Set) toPack() {
	var room [16]listpack.Element
	elements := room[:0]
	for ints, i := s.ints().Open(), 0; i < ints.Len(); i++ {
		elements = append(elements, listpack.Int(ints.Get(i)))
	}
	s.setEncoding(asListpack)
	s.pack().Create()
	s.pack().Splice(0, 0, elements...)
}

// toTable converts an intset or a listpack.
func (s Set) toTable() {
	var header datatypes.TableHeader
	t := header.Open(s.v.Heap, 0)
	for member := range s.All() {
		addToTable(&t, member)
	}
	s.v.Resize(bodyAt+arena.SizeOf[datatypes.TableHeader](), 0)
	s.setEncoding(asTable)
	*s.header() = header
}
