package list

import (
	"math"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// Load adds a batch at the right. It writes whole runs, so it is for many elements at a time, and
// a list stays small only if it gets them all at once.
func (l List) Load(b *listpack.Batch, lim Limits) {
	for from, to := 0, 0; from < b.Len(); from = to {
		var alone bool
		to, alone = l.endOfRun(b, from, lim)
		count, size, weight := to-from, b.TwoWaySize(from, to), min(b.Weight(from, to), maxWeight)
		fitsTail := count == b.Len() && listpack.EmptyWeight+weight <= lim.bytes() && max(size, weight) < math.MaxUint16
		if l.isSmall() && l.Len() == 0 && fitsTail {
			header := arena.SizeOf[small]()
			b.PutTwoWay(l.v.Resize(header+size+1, 0)[header:], from, to)
			*l.small() = small{count: uint16(count), weight: uint16(weight), size: uint16(size)}
			return
		}
		if l.isSmall() {
			l.makeLarge()
		}
		ref, block := l.alloc(size + 1)
		b.PutTwoWay(block, from, to)
		h := l.large()
		*l.insertNode(h.nodes) = node{ref: ref, end: size, count: uint32(count), weight: uint32(weight), alone: alone}
		h.count, h.weight = h.count+count, h.weight+weight
		if lim.Depth > 0 {
			l.settle(h.nodes-1-lim.Depth, lim)
		}
	}
}

// endOfRun returns the index at which the longest run that starts at another ends.
func (l List) endOfRun(b *listpack.Batch, from int, lim Limits) (to int, alone bool) {
	room := &l.v.Scratch[0]
	mayIsolate := lim.Alone > 0 && lim.Alone <= max(b.Size(), len(*room))
	if from == 0 && !mayIsolate && lim.holds(b.Len(), b.TwoWaySize(0, b.Len())) {
		return b.Len(), false
	}
	size := 0
	for to = from; to < b.Len(); to++ {
		isolated := mayIsolate && lim.isolates(b.At(to).Text(room))
		size += b.TwoWaySize(to, to+1)
		if to > from && (alone || isolated || !lim.holds(to+1-from, size)) {
			break
		}
		alone = isolated
	}
	return to, alone
}
