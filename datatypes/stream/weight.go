package stream

import (
	"math/bits"

	"miniredisd/datatypes/listpack"
)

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
const emptyWeight = 7 + 2

// full reports whether an entry with so many bytes of text must start a new node.
func (h *nodeHeader) full(text int, limits NodeLimits) bool {
	counters := intWeight(int64(h.live)) + intWeight(int64(h.added-h.live))
	return int(h.weight)+counters+text >= limits.maxBytes() || limits.Entries > 0 && int(h.added) >= limits.Entries
}

// frameWeight returns the weight of an entry apart from its fields: its flags, its distance from
// the base, and the number of its elements.
func frameWeight(base, id ID, elements int) int {
	return 2 + intWeight(int64(id.Ms-base.Ms)) + intWeight(int64(id.Seq-base.Seq)) + intWeight(int64(elements+3))
}

// measure returns the size and the weight of every second string, starting with the first.
func measure(texts [][]byte) (size, weight int) {
	for i := 0; i < len(texts); i += 2 {
		e := listpack.Of(texts[i])
		size += e.Size()
		if n, ok := e.Int(); ok {
			weight += intWeight(n)
		} else {
			weight += textWeight(len(texts[i]))
		}
	}
	return size, weight
}

func intWeight(n int64) int {
	if uint64(n) < 1<<7 {
		return 2
	}
	switch width := bits.Len64(uint64(n^n>>63)) + 1; {
	case width <= 13:
		return 3
	case width <= 32:
		return 2 + (width+7)/8
	}
	return 10
}

func textWeight(n int) int {
	switch {
	case n < 1<<6:
		return n + 2
	case n < 1<<12:
		n += 2
	default:
		n += 5
	}
	return n + uvarintSize(uint64(n))
}
