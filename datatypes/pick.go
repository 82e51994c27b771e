package datatypes

import (
	"math/rand/v2"

	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// A Pick is a request for elements at random, each as likely as any other.
type Pick struct {
	Random  *rand.Rand
	Count   int
	Repeats bool // whether an element may be picked more than once
}

// Len returns how many are picked from so many elements.
func (p Pick) Len(elements int) int {
	if p.Repeats && elements > 0 {
		return p.Count
	}
	return min(p.Count, elements)
}

// independent reports whether each pick can be made without regard to the others.
func (p Pick) independent() bool { return p.Repeats || p.Count == 1 }

// Indexes visits the indexes picked from so many elements. Unless the picks are independent,
// they come in ascending order.
func (p Pick) Indexes(elements int, visit func(index int)) {
	wanted := p.Len(elements)
	if p.independent() {
		for range wanted {
			visit(p.Random.IntN(elements))
		}
		return
	}
	for index := 0; wanted > 0; index++ {
		if p.takes(wanted, elements-index) {
			visit(index)
			wanted--
		}
	}
}

// takes decides on the next element of a pass that must take wanted of those left. Doing so
// with probability wanted/left makes every subset equally likely.
func (p Pick) takes(wanted, left int) bool { return wanted == left || p.Random.IntN(left) < wanted }

// Entries visits the entries picked from a table, which must not change meanwhile. It takes
// time in proportion to their number.
func (p Pick) Entries(t *hashtable.Table, visit func(entry arena.Ref)) {
	// Drawing an entry at random costs about as much as passing over this many.
	const drawCost = 8

	switch wanted, left := p.Len(t.Len()), t.Len(); {
	case p.independent():
		p.draw(t, wanted, visit)
	case wanted*drawCost < left:
		seen := make(map[arena.Ref]bool, wanted)
		for len(seen) < wanted {
			p.draw(t, wanted-len(seen), func(ref arena.Ref) {
				if !seen[ref] {
					seen[ref] = true
					visit(ref)
				}
			})
		}
	default:
		for ref := range t.All() {
			if p.takes(wanted, left) {
				visit(ref)
				wanted--
			}
			left--
		}
	}
}

// draw visits n entries picked independently. It picks a few ahead, to load them meanwhile.
func (p Pick) draw(t *hashtable.Table, n int, visit func(entry arena.Ref)) {
	var room [16]arena.Ref
	for ; n > 0; n -= len(room) {
		batch := room[:min(n, len(room))]
		for i := range batch {
			batch[i] = t.Random(p.Random)
			t.Arena.Prefetch(batch[i])
		}
		for _, ref := range batch {
			visit(ref)
		}
	}
}
