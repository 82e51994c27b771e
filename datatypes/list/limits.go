package list

import (
	"math"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// Limits are the settings that shape a list.
type Limits struct {
	// Node is the most that a small list or a node may hold: a number of elements in up to 8 KB,
	// or -1 to -5 for any number in 4, 8, 16, 32 or 64 KB.
	Node int
	// Depth, unless zero, is how many nodes at each end are spared from being compressed.
	Depth int
	// Alone, unless zero, is the length from which a string gets a node to itself. One that is
	// too long to share a node always does.
	Alone int
}

func (lim Limits) bytes() int {
	if lim.Node >= 0 {
		return 8 << 10
	}
	return 2 << 10 << min(-lim.Node, 5)
}

func (lim Limits) elements() int {
	if lim.Node < 0 {
		return math.MaxInt
	}
	return max(lim.Node, 1)
}

// holds reports whether one node may have so many elements in so many bytes.
func (lim Limits) holds(count, size int) bool { return count <= lim.elements() && size < lim.bytes() }

func (lim Limits) isolates(text []byte) bool { return lim.Alone > 0 && len(text) >= lim.Alone }

// maxWeight is so far past every limit that there is no need to count on.
const maxWeight = 1 << 20

func weightOf(e listpack.Element) int { return min(e.Weight(), maxWeight) }

// expect makes a small list large if adding some strings would take it past its limits.
func (l List) expect(lim Limits, texts ...[]byte) {
	if !l.isSmall() {
		return
	}
	h, length := l.small(), 0
	for _, text := range texts {
		length += len(text)
	}
	// Like Redis, leave out what the new strings weigh beyond their length. The header cannot.
	const overhead = 8
	if int(h.count)+len(texts) > lim.elements() || listpack.EmptyWeight+int(h.weight)+length > lim.bytes() ||
		int(max(h.weight, h.size))+length+overhead*len(texts) > math.MaxUint16 {
		l.makeLarge()
	}
}

func (l List) makeLarge() {
	var r run
	l.read(&r, 0)
	elements := r.bytes()
	ref, block := l.v.Arena().Alloc(len(elements))
	copy(block, elements)

	*arena.View[large](l.v.Resize(arena.SizeOf[large](), 0)) = large{
		mark: largeMark, count: r.count, weight: r.weight, owned: len(block),
	}
	l.moveDirectory()
	if r.count == 0 {
		l.free(ref)
		return
	}
	*l.insertNode(0) = node{ref: ref, end: r.size(), count: uint32(r.count), weight: uint32(r.weight)}
}

// shrink makes a large list small once it is down to half of its limits, so that one that hovers
// around a limit does not keep changing.
func (l List) shrink(lim Limits) {
	if !l.isSmall() && listpack.EmptyWeight+l.large().weight <= lim.bytes()/2 && l.large().count <= lim.elements()/2 {
		l.makeSmall()
	}
}

func (l List) makeSmall() {
	if l.large().nodes == 0 {
		l.free(l.large().directory)
		Create(l.v)
		return
	}
	for i := 1; i < l.large().nodes; i++ {
		l.merge(0, i)
	}
	var r run
	l.edit(&r, 0)
	ref := r.node.ref
	l.free(l.large().directory)

	header := arena.SizeOf[small]()
	copy(l.v.Resize(header+len(r.bytes()), 0)[header:], r.bytes())
	*l.small() = small{count: uint16(r.count), weight: uint16(r.weight), size: uint16(r.size())}
	l.v.Arena().Free(ref)
}
