package list

import (
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// A run is a small list or a node, opened so that one piece of code serves both.
type run struct {
	list  List
	node  *node // nil in a small list
	block []byte

	start, end    int // the offsets of the first and last joints
	count, weight int
}

// spareShare is the part of a list's size that a run takes as room when it has to move.
const spareShare = 16

// read opens the ith run for reading.
func (l List) read(r *run, i int) {
	if l.open(r, i) {
		r.block = r.node.expand(make([]byte, r.end+1), r.block)
	}
}

// edit opens the ith run for changing, until the directory changes. save must follow.
func (l List) edit(r *run, i int) {
	if l.open(r, i) {
		r.decompress()
	}
}

func (l List) open(r *run, i int) (compressed bool) {
	r.list = l
	if h := l.small(); h.count != largeMark {
		r.node, r.block = nil, l.v.Bytes()[arena.SizeOf[small]():]
		r.start, r.end, r.count, r.weight = int(h.start), int(h.start)+int(h.size), int(h.count), int(h.weight)
		return false
	}
	n := l.node(i)
	r.node, r.block = n, l.v.Arena().Bytes(n.ref)
	r.start, r.end, r.count, r.weight = n.start, n.end, int(n.count), int(n.weight)
	return n.compressed > 0
}

// save writes the run's bounds and totals back to where they were read from.
func (r *run) save() {
	n := r.node
	if n == nil {
		h := r.list.small()
		h.count, h.weight, h.start, h.size = uint16(r.count), uint16(r.weight), uint16(r.start), uint16(r.size())
		return
	}
	h := r.list.large()
	h.count += r.count - int(n.count)
	h.weight += r.weight - int(n.weight)
	n.start, n.end, n.count, n.weight = r.start, r.end, uint32(r.count), uint32(r.weight)
}

// size leaves out the last joint, and bytes includes it.
func (r *run) size() int     { return r.end - r.start }
func (r *run) bytes() []byte { return r.block[r.start : r.end+1] }

// room returns the number of unused bytes on one side.
func (r *run) room(side End) int {
	if side == Left {
		return r.start
	}
	return len(r.block) - 1 - r.end
}

// edge returns the cursor at one end.
func (r *run) edge(end End) listpack.Cursor {
	if end == Left {
		return listpack.First(r.start)
	}
	return listpack.Last(r.block, r.end)
}

// seek returns the cursor before the ith element, walking from the nearer end.
func (r *run) seek(i int) listpack.Cursor {
	if 2*i <= r.count {
		return r.edge(Left).Forward(r.block, i)
	}
	return r.edge(Right).Back(r.block, r.count-i)
}

// step returns the next element for someone walking from an end, and the cursor beyond it.
func (r *run) step(c listpack.Cursor, from End) (listpack.Element, listpack.Cursor) {
	if from == Left {
		return c.Next(r.block)
	}
	c = c.Back(r.block, 1)
	e, _ := c.Next(r.block)
	return e, c
}

// insert puts an element in place of the gone bytes at a cursor, which unlink has given up.
func (r *run) insert(c listpack.Cursor, gone int, e listpack.Element, lim Limits) {
	c.At = r.resizeGap(c.At, gone, e.TwoWaySize(), lim)
	c.Put(r.block, e)
	r.count++
	r.weight += weightOf(e)
}

// unlink takes the n elements after a cursor out of the sequence, and returns the size of the
// gap that they leave.
func (r *run) unlink(from listpack.Cursor, n int) (gone int) {
	to := from
	for range n {
		var e listpack.Element
		e, to = to.Next(r.block)
		r.weight -= weightOf(e)
	}
	r.count -= n
	from.Bridge(r.block, to)
	return to.At - from.At
}

// remove deletes the n elements after a cursor, and returns the cursor where they were.
func (r *run) remove(c listpack.Cursor, n int) listpack.Cursor {
	c.At = r.resizeGap(c.At, r.unlink(c, n), 0, Limits{})
	return c
}

// resizeGap changes the size of a gap between elements by moving whichever side of it is
// shorter, which at an end is nothing. It returns the gap's new offset.
func (r *run) resizeGap(at, size, wanted int, lim Limits) int {
	growth, before := wanted-size, at-r.start
	if growth == 0 {
		return at
	}
	side := Right
	if after := r.end - at - size; before < after || before == after && r.room(Left) > r.room(Right) {
		side = Left
	}
	if growth > r.room(side) {
		r.refit(side, growth, r.spare(growth, lim))
		at = r.start + before
	}

	if side == Left {
		r.start -= growth
		if before > 0 {
			copy(r.block[r.start:], r.block[at-before:at])
		}
		return at - growth
	}
	copy(r.block[at+wanted:], r.block[at+size:r.end+1])
	r.end += growth
	return at
}

// spare returns how much room to take, beyond some growth, so as not to move again soon.
func (r *run) spare(growth int, lim Limits) int {
	if r.node == nil {
		return r.size() / spareShare
	}
	if l := r.list; r.node != l.node(0) && r.node != l.node(l.large().nodes-1) {
		return 0
	}
	return r.list.spareInNode(r.size()+growth, lim)
}

// tighten gives back room once a run has far more than it would take.
func (r *run) tighten(lim Limits) {
	unused := len(r.block) - r.size()
	if r.count > 0 && unused > 32+r.size()/4 && unused > 32+r.size()/4+2*r.spare(0, lim) {
		r.refit(Left, 0, 0)
	}
}

// refit moves the run to a block with room for some growth on one side, and some to spare. The
// other side keeps a little of its room, or pushing at each end in turn would move it every time.
func (r *run) refit(side End, growth, spare int) {
	used, other := len(r.bytes()), r.room(1-side)
	size := used + growth + spare
	if r.end >= size {
		r.slide(0) // Only the start of the block survives.
	}
	r.resize(size)

	other = min(other, (len(r.block)-used-growth)/4)
	if side == Left {
		other = len(r.block) - used - other
	}
	r.slide(other)
}

func (r *run) slide(start int) {
	if start != r.start {
		copy(r.block[start:], r.bytes())
		r.start, r.end = start, start+r.size()
	}
}

func (r *run) resize(size int) {
	l := r.list
	if r.node == nil {
		header := arena.SizeOf[small]()
		r.block = l.v.Resize(header+size, header+r.end+1)[header:]
		return
	}
	if arena.BlockSize(size) != len(r.block) {
		ref, block := l.alloc(size)
		copy(block, r.block[:r.end+1])
		l.free(r.node.ref)
		r.node.ref, r.block = ref, block
	}
}
