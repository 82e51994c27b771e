package stream

import (
	"encoding/binary"
	"slices"

	"miniredisd/datatypes/listpack"
)

// A Loader fills new streams a whole node at a time, so that each is copied once, to a block that
// fits it.
type Loader struct{ node node }

// Start begins a node with some field names, none of which is held as a number.
func (l *Loader) Start(names *listpack.Batch) {
	l.node = append(append(l.node[:0], make([]byte, nodeHeaderSize)...), names.Bytes()...)
	start := uint32(len(l.node))
	*l.node.header() = nodeHeader{start: start, end: start, names: uint32(names.Len())}
}

// Add puts an entry in the node. Its ID must be greater than any before. Its elements are values
// for the node's names or, if it has its own names, names and values in turn.
func (l *Loader) Add(id ID, elements *listpack.Batch, ownNames bool) {
	if h := l.node.header(); h.live == 0 {
		h.base = id
	}
	fields, size := uint64(elements.Len()/2), elements.Size()
	if ownNames {
		size += uvarintSize(fields)
	}
	if end := l.node.end() + size + maxFrame; end > len(l.node) {
		l.node = slices.Grow(l.node, end-len(l.node))
		l.node = l.node[:cap(l.node)]
	}
	at := l.node.push(id, size, ownNames)
	if ownNames {
		at += binary.PutUvarint(l.node[at:], fields)
	}
	copy(l.node[at:], elements.Bytes())
}

// Finish adds the node to a stream, unless it has no entries. It is told the size of the listpack
// that the node came from, and how many deleted entries that had, so that it is full when Redis's
// would be. The stream's last node may go in the tail.
func (l *Loader) Finish(s Stream, listpackSize, deleted int, last bool) {
	h := l.node.header()
	if h.live == 0 {
		return
	}
	h.added += uint32(deleted)
	h.weight = uint32(listpackSize - h.countersWeight())
	if n := l.node[:h.end]; last && len(n) <= maxInTail {
		copy(s.v.Resize(headerSize+len(n), headerSize)[headerSize:], n)
		s.header().inTail = true
	} else {
		s.addNode(n, len(n))
	}
	s.count(h.top, int(h.live))
}
