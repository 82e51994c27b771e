package set

import (
	"iter"
	"math/rand/v2"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/intset"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// All yields every member. The set must not change meanwhile.
func (s Set) All() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s.Elements(func(e listpack.Element) bool { return yield(s.text(e)) })
	}
}

// Elements is All without spelling out the members that are stored as numbers, so that each
// stays valid until the set changes.
func (s Set) Elements(yield func(listpack.Element) bool) {
	switch s.encoding() {
	case asIntset:
		ints := s.ints().Open()
		for i := range ints.Len() {
			if !yield(listpack.Int(ints.Get(i))) {
				return
			}
		}
	case asListpack:
		for _, body := s.pack().Open(); len(body) > 0; {
			e, size := listpack.Read(body)
			if body = body[size:]; !yield(e) {
				return
			}
		}
	default:
		t := s.table()
		for ref := range t.All() {
			if !yield(listpack.Bytes(t.Key(ref))) {
				return
			}
		}
	}
}

// Integers returns the members in order, if the set is an intset.
func (s Set) Integers() (_ intset.View, ok bool) {
	if s.encoding() != asIntset {
		return intset.View{}, false
	}
	return *s.ints().Open(), true
}

func (s Set) text(e listpack.Element) []byte { return e.Text(&s.v.Scratch[0]) }

// Scan visits a few members and returns the next cursor, on the terms of hashtable's Scan. A
// compact set is visited whole.
func (s Set) Scan(cursor uint64, visit func(member []byte)) (next uint64) {
	if s.encoding() != asTable {
		for member := range s.All() {
			visit(member)
		}
		return 0
	}
	var room [32]arena.Ref
	t := s.table()
	next, refs := t.Scan(cursor, room[:0])
	for _, ref := range refs {
		visit(t.Key(ref))
	}
	return next
}

// Pick visits members picked at random.
func (s Set) Pick(pick datatypes.Pick, visit func(member []byte)) {
	switch s.encoding() {
	case asIntset:
		ints := s.ints().Open()
		pick.Indexes(ints.Len(), func(index int) { visit(s.text(listpack.Int(ints.Get(index)))) })
	case asListpack:
		s.pack().Pick(pick, 1, func(rest []byte) {
			e, _ := listpack.Read(rest)
			visit(s.text(e))
		})
	default:
		t := s.table()
		pick.Entries(&t.Table, func(ref arena.Ref) { visit(t.Key(ref)) })
	}
}

// Pop visits and removes count members picked at random. There must be that many.
func (s Set) Pop(random *rand.Rand, count int, visit func(member []byte)) {
	switch s.encoding() {
	case asIntset:
		for range count {
			ints := s.ints().Open()
			index := random.IntN(ints.Len())
			visit(s.text(listpack.Int(ints.Get(index))))
			s.ints().RemoveAt(index)
		}
	case asListpack:
		s.popFromPack(datatypes.Pick{Random: random, Count: count}, visit)
	default:
		t := s.table()
		for range count {
			ref := t.Random(random)
			visit(t.Key(ref))
			t.Delete(t.Hash(ref), ref)
		}
	}
}

// popFromPack walks the pack once, and then removes from the end so that the offsets stay true.
func (s Set) popFromPack(pick datatypes.Pick, visit func(member []byte)) {
	var room [16]int
	offsets := room[:0]
	_, body := s.pack().Open()
	s.pack().Pick(pick, 1, func(rest []byte) {
		e, _ := listpack.Read(rest)
		visit(s.text(e))
		offsets = append(offsets, len(body)-len(rest))
	})
	for _, at := range slices.Backward(offsets) {
		s.pack().Splice(at, 1)
	}
}
