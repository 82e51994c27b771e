package hash

import (
	"math/rand/v2"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// A Sample says which fields to pick at random.
type Sample struct {
	Count   int
	Repeats bool // Otherwise there may be fewer fields to pick than Count.
	Random  *rand.Rand
	Now     int64
}

// Pick visits fields at random, each as likely as any other. It removes the due fields that get
// in its way, so that they slow down one call at most, and returns how many those were.
func (h Hash) Pick(s Sample, visit Visitor) (removed int) {
	switch {
	case !s.Repeats && s.Count >= h.Len():
		h.Each(s.Now, visit)
	case !h.isTable():
		removed = h.ExpireSome(s.Now)
		h.pickFromPack(s, visit)
	case !s.Repeats && s.Count > h.Len()/8:
		h.pickFromList(s, visit)
	default:
		removed = h.pickByDrawing(s, visit)
	}
	return removed
}

func (h Hash) pickFromPack(s Sample, visit Visitor) {
	p := h.pack()
	_, body := p.Open()
	var room [512]int
	offsets := room[:0]
	for at := 0; at < len(body); {
		offsets = append(offsets, at)
		for range p.stride {
			at += listpack.Skip(body[at:])
		}
	}
	pickFrom(offsets, s, func(at int) { h.visitRecord(p, body[at:], s.Now, visit) })
}

// pickFromList is for so large a share of a table that drawing would often repeat itself.
func (h Hash) pickFromList(s Sample, visit Visitor) {
	t := h.table()
	refs := make([]arena.Ref, 0, t.Len())
	for ref := range t.All() {
		if t.head.earliest >= s.Now || deadlineOf(t.entry(ref)) >= s.Now {
			refs = append(refs, ref)
		}
	}
	pickFrom(refs, s, func(ref arena.Ref) { h.visitEntry(ref, s.Now, visit) })
}

func pickFrom[Place any](places []Place, s Sample, visit func(Place)) {
	for n := s.Count; n > 0 && len(places) > 0; n-- {
		i := s.Random.IntN(len(places))
		visit(places[i])
		if !s.Repeats {
			places[i] = places[0]
			places = places[1:]
		}
	}
}

func (h Hash) pickByDrawing(s Sample, visit Visitor) (removed int) {
	t := h.table()
	taken := map[arena.Ref]bool{}
	for n := s.Count; n > 0 && len(taken) < t.Len(); {
		switch ref := t.Random(s.Random); {
		case deadlineOf(t.entry(ref)) < s.Now:
			t.remove(t.Hash(ref), ref)
			removed++
		case !taken[ref]:
			h.visitEntry(ref, s.Now, visit)
			if n--; n > 0 && !s.Repeats {
				taken[ref] = true
			}
		}
	}
	return removed
}
