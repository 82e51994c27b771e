package list

import (
	"math"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// Load adds elements, made by listpack.Of, at the right. It writes whole runs, so it is for many
// at a time, and a list stays small only if it gets them all at once.
func (l List) Load(elements []listpack.Element, lim Limits) {
	for len(elements) > 0 {
		count, size, weight, alone := l.measureRun(elements, lim)
		fitsTail := count == len(elements) && listpack.EmptyWeight+weight <= lim.bytes() && max(size, weight) < math.MaxUint16
		if l.isSmall() && l.Len() == 0 && fitsTail {
			header := arena.SizeOf[small]()
			putRun(l.v.Resize(header+size+1, 0)[header:], elements)
			*l.small() = small{count: uint16(count), weight: uint16(weight), size: uint16(size)}
			return
		}
		if l.isSmall() {
			l.makeLarge()
		}
		ref, block := l.alloc(size + 1)
		putRun(block, elements[:count])
		h := l.large()
		*l.insertNode(h.nodes) = node{ref: ref, end: size, count: uint32(count), weight: uint32(weight), alone: alone}
		h.count, h.weight = h.count+count, h.weight+weight
		if lim.Depth > 0 {
			l.settle(h.nodes-1-lim.Depth, lim)
		}
		elements = elements[count:]
	}
}

// measureRun describes the longest run that some elements start with.
func (l List) measureRun(elements []listpack.Element, lim Limits) (count, size, weight int, alone bool) {
	for _, e := range elements {
		isolated := lim.Alone > 0 && lim.isolates(e.Text(&l.v.Scratch[0]))
		grown := size + e.TwoWaySize()
		if count > 0 && (alone || isolated || !lim.holds(count+1, grown)) {
			break
		}
		count, size, weight, alone = count+1, grown, weight+weightOf(e), isolated
	}
	return count, size, weight, alone
}

func putRun(block []byte, elements []listpack.Element) {
	end := 0
	block[end] = 0
	for _, e := range elements {
		c, joint := listpack.Last(block, end), block[end]
		end += e.TwoWaySize()
		block[end] = joint
		c.Put(block, e)
	}
}
