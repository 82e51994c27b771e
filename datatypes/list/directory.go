package list

import "miniredisd/internal/arena"

// A node is what the directory says of a run.
type node struct {
	ref           arena.Ref
	start, end    int // the offsets of the first and last joints
	count, weight uint32
	compressed    uint32 // the size of the LZF in the block, or zero if it holds the run as it is
	alone         bool   // it has one string, and takes no other
}

func (n *node) size() int { return n.end - n.start }

func (l List) slots() []node { return arena.ViewSlice[node](l.v.Arena().Bytes(l.large().directory)) }

func (l List) nodes() []node { return l.slots()[l.large().first:][:l.large().nodes] }

func (l List) node(i int) *node {
	h := l.large()
	return arena.At[node](l.v.Arena(), h.directory, h.first+i)
}

// runs returns the number of runs in either layout.
func (l List) runs() int {
	if l.isSmall() {
		return 1
	}
	return l.large().nodes
}

// fromEnd converts between a position among n and its distance from an end, either way.
func fromEnd(end End, i, n int) int {
	if end == Left {
		return i
	}
	return n - 1 - i
}

// locate returns which run has the element at an index, and the element's index in that run.
func (l List) locate(index int) (i, within int) {
	if l.isSmall() {
		return 0, index
	}
	nodes, rest := l.nodes(), l.large().count-index
	if index < rest {
		for ; index >= int(nodes[i].count); i++ {
			index -= int(nodes[i].count)
		}
		return i, index
	}
	for i = len(nodes); rest > 0; {
		i--
		rest -= int(nodes[i].count)
	}
	return i, -rest
}

// insertNode opens a slot before the ith, and returns it to be filled.
func (l List) insertNode(i int) *node {
	h := l.large()
	if i == 0 && h.first == 0 || i > 0 && h.first+h.nodes == len(l.slots()) {
		l.moveDirectory()
	}
	h.nodes++
	if i == 0 {
		h.first--
	} else {
		nodes := l.nodes()
		copy(nodes[i+1:], nodes[i:])
	}
	return l.node(i)
}

// removeNodes closes some slots, whose blocks have been freed, by moving the shorter side.
func (l List) removeNodes(from, to int) {
	if from == to {
		return
	}
	h, nodes := l.large(), l.nodes()
	if from < len(nodes)-to {
		copy(nodes[to-from:], nodes[:from])
		h.first += to - from
	} else {
		copy(nodes[from:], nodes[to:])
	}
	h.nodes -= to - from
	if len(l.slots()) > 4*(h.nodes+1) {
		l.moveDirectory()
	}
}

// moveDirectory puts the directory in a new block, with room at both ends.
func (l List) moveDirectory() {
	h := l.large()
	room := 1 + h.nodes/4
	ref, block := l.alloc((room + h.nodes + room) * arena.SizeOf[node]())
	if h.directory != 0 {
		copy(arena.ViewSlice[node](block)[room:], l.nodes())
		l.free(h.directory)
	}
	h.directory, h.first = ref, room
}
