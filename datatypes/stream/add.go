package stream

import (
	"bytes"
	"encoding/binary"

	"miniredisd/datatypes/listpack"
)

// maxInTail is the size past which even the newest node gets a block of its own, because RENAME
// and EXPIRE copy the tail.
const maxInTail = 8 << 10

// TextSize returns the number of bytes in an entry's names and values.
func TextSize(fields [][]byte) (size int) {
	for _, text := range fields {
		size += len(text)
	}
	return size
}

// Add appends an entry. Its ID must be greater than LastID, and its fields are names and values
// in turn, of no more than MaxEntryBytes.
func (s Stream) Add(id ID, fields [][]byte, limits NodeLimits) {
	n := s.newest()
	if n == nil || n.header().full(TextSize(fields), limits) {
		n = s.startNode(id, fields)
	}

	base, count := n.header().base, len(fields)/2
	body, weight := measure(fields[1:])
	marked := !n.hasNames(fields)
	head := uint64(body) << 1
	if marked {
		namesSize, namesWeight := measure(fields)
		body += uvarintSize(uint64(count)) + namesSize
		weight += listpack.IntWeight(int64(count)) + namesWeight + frameWeight(base, id, 1+2*count)
		head = uint64(body)<<1 | 1
	} else {
		weight += frameWeight(base, id, count)
	}
	size := uvarintSize(head) + uvarintSize(id.Ms-base.Ms) + uvarintSize(id.Seq) + body

	at := n.end()
	end := at + size + trailerSize(size)
	if end > len(n) {
		n = s.growNewest(n.header().roomFor(end, limits))
	}
	at += binary.PutUvarint(n[at:], head)
	at += binary.PutUvarint(n[at:], id.Ms-base.Ms)
	at += binary.PutUvarint(n[at:], id.Seq)
	if marked {
		at += binary.PutUvarint(n[at:], uint64(count))
		at = n.put(at, fields, 1)
	} else {
		at = n.put(at, fields[1:], 2)
	}
	if size >= longEntry {
		binary.LittleEndian.PutUint32(n[at:], uint32(size))
	}
	n[end-1] = byte(min(size, longEntry))

	h := n.header()
	h.top, h.end = id, uint32(end)
	h.live++
	h.added++
	h.weight += uint32(weight)

	totals := s.header()
	totals.LastID = id
	totals.Added++
	totals.length++
}

// hasNames reports whether the fields have the node's names, in its order.
func (n node) hasNames(fields [][]byte) bool {
	if int(n.header().names) != len(fields)/2 {
		return false
	}
	names := n[nodeHeaderSize:]
	for i := 0; i < len(fields); i += 2 {
		name, size := listpack.Read(names)
		if !bytes.Equal(name.Text(nil), fields[i]) { // The node's names are never stored as numbers.
			return false
		}
		names = names[size:]
	}
	return true
}

// put writes every step-th string at an offset, and returns the offset after them.
func (n node) put(at int, texts [][]byte, step int) int {
	for i := 0; i < len(texts); i += step {
		at += listpack.Of(texts[i]).Put(n[at:])
	}
	return at
}

// startNode closes the newest node, and starts an empty one with an entry's ID and field names.
func (s Stream) startNode(id ID, fields [][]byte) node {
	if s.header().inTail {
		s.moveOut(s.tailNode().end())
	} else if n := s.newest(); n != nil {
		s.resizeNode(s.nodes().last(), n.end()) // It will not need its spare room.
	}

	start := nodeHeaderSize
	for i := 0; i < len(fields); i += 2 {
		start += listpack.Bytes(fields[i]).Size()
	}
	// Leave room for the first entry, give or take, so that the node does not move at once.
	size := start + TextSize(fields) + len(fields) + 4
	var n node
	if size > maxInTail {
		ref, block := s.store().alloc(start)
		s.nodes().insert(key{id: id}, id.Ms, id.Seq, uint64(ref))
		n = block
	} else {
		if len(s.tailNode()) < size {
			s.v.Resize(headerSize+size, headerSize)
		}
		s.header().inTail = true
		n = s.tailNode()
	}

	count := len(fields) / 2
	_, weight := measure(fields)
	*n.header() = nodeHeader{
		base: id, start: uint32(start), end: uint32(start), names: uint32(count),
		weight: uint32(emptyWeight + listpack.IntWeight(int64(count)) + weight),
	}
	for i, at := 0, nodeHeaderSize; i < len(fields); i += 2 {
		at += listpack.Bytes(fields[i]).Put(n[at:])
	}
	return n
}

// roomFor returns the size for a node to grow to when it needs some bytes. From its second entry
// on it takes half as much again, but no more than it could come to use.
func (h *nodeHeader) roomFor(size int, limits NodeLimits) int {
	if h.added == 0 {
		return size
	}
	return max(size, min(size+size/2, limits.maxBytes()))
}

// growNewest gives the newest node at least size bytes, and returns it.
func (s Stream) growNewest(size int) node {
	switch {
	case !s.header().inTail:
		s.resizeNode(s.nodes().last(), size)
	case size > maxInTail:
		s.moveOut(size)
		s.fitTail()
	default:
		s.v.Resize(headerSize+size, s.Size())
	}
	return s.newest()
}

// moveOut moves the node in the tail to a block of some size. The tail keeps its room for the next.
func (s Stream) moveOut(size int) {
	n := s.tailNode()
	base, ref := n.header().base, s.store().copyOf(n[:n.end()], size)
	s.nodes().insert(key{id: base}, base.Ms, base.Seq, uint64(ref))
	s.header().inTail = false
}

// resizeNode moves the node that an item leads to into a block of another size.
func (s Stream) resizeNode(it item, size int) {
	it[2] = uint64(s.store().resize(it.ref(), size, s.node(it).end()))
}
