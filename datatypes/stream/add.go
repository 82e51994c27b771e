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
	if marked {
		namesSize, namesWeight := measure(fields)
		body += uvarintSize(uint64(count)) + namesSize
		weight += listpack.IntWeight(int64(count)) + namesWeight + frameWeight(base, id, 1+2*count)
	} else {
		weight += frameWeight(base, id, count)
	}

	size := uvarintSize(uint64(body)<<1) + uvarintSize(id.Ms-base.Ms) + uvarintSize(id.Seq) + body
	if end := n.end() + size + trailerSize(size); end > len(n) {
		n = s.growNewest(n.header().roomFor(end, limits))
	}
	if at := n.push(id, body, marked); marked {
		n.put(at+binary.PutUvarint(n[at:], uint64(count)), fields, 1)
	} else {
		n.put(at, fields[1:], 2)
	}
	n.header().weight += uint32(weight)
	s.count(id, 1)
}

// count records that some entries have been added, up to an ID.
func (s Stream) count(last ID, entries int) {
	h := s.header()
	h.LastID = last
	h.Added += uint64(entries)
	h.length += entries
}

// maxFrame is the most that an entry takes beyond its body.
const maxFrame = 3*binary.MaxVarintLen64 + 5

// push writes all of a new entry but its body, and returns the offset for that. There must be room.
func (n node) push(id ID, bodySize int, marked bool) (body int) {
	h, head := n.header(), uint64(bodySize)<<1
	if marked {
		head |= 1
	}
	body = n.end()
	body += binary.PutUvarint(n[body:], head)
	body += binary.PutUvarint(n[body:], id.Ms-h.base.Ms)
	body += binary.PutUvarint(n[body:], id.Seq)
	size := body + bodySize - n.end()
	end := body + bodySize + trailerSize(size)
	if size >= longEntry {
		binary.LittleEndian.PutUint32(n[body+bodySize:], uint32(size))
	}
	n[end-1] = byte(min(size, longEntry))

	h.top, h.end = id, uint32(end)
	h.live++
	h.added++
	return body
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

// put writes every step-th string at an offset.
func (n node) put(at int, texts [][]byte, step int) {
	for i := 0; i < len(texts); i += step {
		at += listpack.Of(texts[i]).Put(n[at:])
	}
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
	s.addNode(s.tailNode(), size)
	s.header().inTail = false
}

// addNode puts a copy of a node in the index, in a block of some size.
func (s Stream) addNode(n node, size int) {
	base, ref := n.header().base, s.store().copyOf(n[:n.end()], size)
	s.nodes().insert(key{id: base}, base.Ms, base.Seq, uint64(ref))
}

// resizeNode moves the node that an item leads to into a block of another size.
func (s Stream) resizeNode(it item, size int) {
	it[2] = uint64(s.store().resize(it.ref(), size, s.node(it).end()))
}
