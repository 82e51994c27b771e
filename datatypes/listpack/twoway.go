package listpack

import "encoding/binary"

// A Cursor is a place between two elements of a two-way sequence, which is what lists are made
// of. It has the elements of a listpack, and can be walked backwards at no cost in bytes.
//
// An element's first byte, its tag, gives its size. Here that byte is a joint: the exclusive or
// of the tags on either side, with zero for the tag beyond each end.
//
//	| A | a's bytes | A^B | b's bytes | B^C | c's bytes | C |
//
// Whoever knows one of a joint's tags can work out the other, and at an end both are known. Only
// a long string's tag does not give its size, so that is followed by its size as a varint, in
// reverse.
type Cursor struct {
	At     int  // the offset of a joint
	before byte // the tag of the element that ends there
}

// First returns the cursor for the first joint of a sequence.
func First(at int) Cursor { return Cursor{At: at} }

// Last returns the cursor for the last joint of a sequence.
func Last(b []byte, at int) Cursor { return Cursor{At: at, before: b[at]} }

// Next returns the element after the cursor, in place, and the cursor after that.
func (c Cursor) Next(b []byte) (Element, Cursor) {
	tag := b[c.At] ^ c.before
	if tag <= maxShortText {
		end := c.At + 1 + int(tag)
		return Element{text: b[c.At+1 : end]}, Cursor{end, tag}
	}
	if tag == tagLongText {
		n, width := binary.Uvarint(b[c.At+1:])
		size := 1 + width + int(n)
		return Element{text: b[c.At+1+width : c.At+size]}, Cursor{c.At + size + uvarintSize(size), tag}
	}
	plain := [1 + 8]byte{tag}
	copy(plain[1:fixedSize(tag)], b[c.At+1:])
	e, size := readOther(plain[:])
	return Int(e.number), Cursor{c.At + size, tag}
}

// Forward returns the cursor n elements on.
func (c Cursor) Forward(b []byte, n int) Cursor {
	for range n {
		if tag := b[c.At] ^ c.before; tag != tagLongText {
			c = Cursor{c.At + fixedSize(tag), tag}
		} else {
			_, c = c.Next(b)
		}
	}
	return c
}

// Back returns the cursor n elements back.
func (c Cursor) Back(b []byte, n int) Cursor {
	for range n {
		size := fixedSize(c.before)
		if c.before == tagLongText {
			size = 0
			for shift, more := 0, true; more; shift += 7 {
				c.At--
				size |= int(b[c.At]&0x7f) << shift
				more = b[c.At] > 0x7f
			}
		}
		c.At -= size
		c.before ^= b[c.At]
	}
	return c
}

// fixedSize returns the size of any element but a long string.
func fixedSize(tag byte) int {
	if tag <= maxShortText {
		return 1 + int(tag)
	}
	return 1 + max(0, int(tag)-tagInt)
}

// TwoWaySize returns the number of bytes that the element takes in a two-way sequence.
func (e Element) TwoWaySize() int {
	size := e.Size()
	if len(e.text) > maxShortText {
		size += uvarintSize(size)
	}
	return size
}

// Put writes an element into a gap of its size, which has been opened between the cursor and
// the joint that was there.
func (c Cursor) Put(b []byte, e Element) {
	size := e.Put(b[c.At:])
	end := c.At + size
	if len(e.text) > maxShortText {
		var varint [binary.MaxVarintLen64]byte
		for i := binary.PutUvarint(varint[:], uint64(size)); i > 0; i-- {
			b[end] = varint[i-1]
			end++
		}
	}
	b[c.At] ^= c.before
	b[end] ^= b[c.At]
}

// Bridge makes the joint at a later cursor fit to follow what is before this one, so that the
// bytes between the two can be dropped.
func (c Cursor) Bridge(b []byte, to Cursor) { b[to.At] ^= to.before ^ c.before }
