package list

import (
	"math"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/internal/invariants"
	"miniredisd/internal/lzf"
)

// takes reports whether a run may have one more element, which needs some more bytes.
func (r *run) takes(text []byte, growth int, lim Limits) bool {
	return r.node == nil || !r.node.alone && !lim.isolates(text) && lim.holds(r.count+1, r.size()+growth)
}

// spareInNode returns how much room a node at an end should take beyond a size. In a long list
// that is all that it could ever use.
func (l List) spareInNode(size int, lim Limits) int {
	return max(0, min(l.large().weight/spareShare, lim.bytes()-1-size))
}

// addNode puts a node with one string before the ith.
func (l List) addNode(i int, text []byte, lim Limits) {
	e := listpack.Of(text)
	size, alone := e.TwoWaySize(), lim.isolates(text)
	if !alone && lim.elements() > 1 {
		size += l.spareInNode(size, lim)
	}
	ref, block := l.alloc(size + 1)
	joint := 0
	if i == 0 {
		joint = len(block) - 1 // It will grow to the left.
	}
	block[joint] = 0
	*l.insertNode(i) = node{ref: ref, start: joint, end: joint, alone: alone}

	var r run
	l.edit(&r, i)
	r.insert(r.edge(Left), 0, e, lim)
	r.save()
}

// split moves the elements of the ith node from an index on to a new node after it.
func (l List) split(i, within int) {
	var left, right run
	ref, block := l.alloc(l.node(i).size() + 1)
	*l.insertNode(i + 1) = node{ref: ref}
	l.edit(&left, i)
	l.edit(&right, i+1)
	right.end, right.count, right.weight = copy(block, left.bytes())-1, left.count, left.weight

	left.remove(left.seek(within), left.count-within)
	right.remove(right.edge(Left), within)
	left.save()
	right.save()
}

// merge moves all of the jth node to the end of the ith. It frees the block but leaves the slot.
func (l List) merge(i, j int) {
	var left, right run
	l.edit(&left, i)
	l.read(&right, j)
	if left.room(Right) < right.size() {
		left.refit(Right, right.size(), 0)
	}
	last := left.block[left.end]
	copy(left.block[left.end:], right.bytes())
	left.block[left.end] ^= last // The two outer joints become one.
	left.end += right.size()
	left.count += right.count
	left.weight += right.weight
	left.save()
	l.discard(right.node)
}

// discard frees a node with its elements, but leaves its slot.
func (l List) discard(n *node) {
	l.large().count -= int(n.count)
	l.large().weight -= int(n.weight)
	l.free(n.ref)
}

// tidy follows a change in the middle of a list, to the nodes from first to last. It drops those
// that are empty, merges neighbours that fit in one, and settles the rest.
func (l List) tidy(first, last int, lim Limits) {
	if l.isSmall() {
		return
	}
	nodes := l.nodes()
	from, to := max(first-1, 0), min(last+2, len(nodes))
	kept := from
	for i := from; i < to; i++ {
		switch n := &nodes[i]; {
		case n.count == 0:
			l.discard(n)
		case kept > from && mergeable(&nodes[kept-1], n, lim):
			l.merge(kept-1, i)
		default:
			nodes[kept] = *n
			kept++
		}
	}
	l.removeNodes(kept, to)
	for i := from; i < kept; i++ {
		l.settle(i, lim)
	}
}

func mergeable(a, b *node, lim Limits) bool {
	return !a.alone && !b.alone && lim.holds(int(a.count+b.count), a.size()+b.size())
}

// settle makes the ith node as small as it may be, unless it is at an end or beyond.
func (l List) settle(i int, lim Limits) {
	depth := min(i, l.large().nodes-1-i)
	if depth <= 0 || l.node(i).compressed > 0 {
		return
	}
	var r run
	l.edit(&r, i)
	if lim.Depth > 0 && depth >= lim.Depth && r.compress() {
		return
	}
	if len(r.block) > arena.BlockSize(len(r.bytes())) {
		r.refit(Right, 0, 0)
		r.save()
	}
}

// compress replaces a node's block with LZF, and closes the run, if that makes it smaller.
func (r *run) compress() bool {
	if r.size() > math.MaxInt32 {
		return false
	}
	squeezed := lzf.Append(make([]byte, 0, r.size()), r.bytes())
	if arena.BlockSize(len(squeezed)) >= r.size() {
		return false
	}
	ref, block := r.list.alloc(len(squeezed))
	r.list.free(r.node.ref)
	n := r.node
	n.ref, n.compressed, n.start, n.end = ref, uint32(copy(block, squeezed)), 0, r.size()
	return true
}

func (r *run) decompress() {
	ref, block := r.list.alloc(r.end + 1)
	r.block = r.node.expand(block, r.block)
	r.list.free(r.node.ref)
	r.node.ref, r.node.compressed = ref, 0
}

// expand writes the run of a compressed node to dst, and returns that.
func (n *node) expand(dst, block []byte) []byte {
	invariants.Must(lzf.Expand(dst[:n.size()+1], block[:n.compressed]))
	return dst
}
