package stream

import "miniredisd/datatypes/listpack"

// Users see where nodes end, since approximate trimming takes whole ones, and Redis ends a node by
// the size of its listpack. Our nodes are smaller, so each keeps its weight: the size that it would
// have in Redis. The same commands then leave the same entries on both.

// NodeLimits say when a node is full. Zero is no limit.
type NodeLimits struct {
	Entries int
	Bytes   int64
}

// MaxEntryBytes is the most text that the fields of one entry, or of one node, may hold.
const MaxEntryBytes = 1 << 30

func (l NodeLimits) maxBytes() int {
	if l.Bytes == 0 {
		return MaxEntryBytes
	}
	return int(min(l.Bytes, MaxEntryBytes))
}

// emptyWeight is a listpack's frame, and the zero that ends a node's field names.
const emptyWeight = listpack.EmptyWeight + 2

// full reports whether an entry with so many bytes of text must start a new node.
func (h *nodeHeader) full(text int, limits NodeLimits) bool {
	return int(h.weight)+h.countersWeight()+text >= limits.maxBytes() || limits.Entries > 0 && int(h.added) >= limits.Entries
}

// countersWeight is for the numbers of living and deleted entries, which a node's weight leaves out.
func (h *nodeHeader) countersWeight() int {
	return listpack.IntWeight(int64(h.live)) + listpack.IntWeight(int64(h.added-h.live))
}

// frameWeight returns the weight of an entry apart from its fields: its flags, its distance from
// the base, and the number of its elements.
func frameWeight(base, id ID, elements int) int {
	distance := listpack.IntWeight(int64(id.Ms-base.Ms)) + listpack.IntWeight(int64(id.Seq-base.Seq))
	return 2 + distance + listpack.IntWeight(int64(elements+3))
}

// measure returns the size and the weight of every second string, starting with the first.
func measure(texts [][]byte) (size, weight int) {
	for i := 0; i < len(texts); i += 2 {
		e := listpack.Of(texts[i])
		size, weight = size+e.Size(), weight+e.Weight()
	}
	return size, weight
}
