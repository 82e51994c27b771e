package rdb

import (
	"encoding/binary"

	"miniredisd/datatypes/listpack"
)

// Each method here reads a string that holds one of Redis's compact layouts, checks its frame,
// and returns its elements. They are valid until the next read.

// A cursor takes bytes from the front of such a string.
type cursor struct {
	s    *source
	rest []byte
}

func (c *cursor) take(n int) []byte {
	c.s.require(n <= len(c.rest), "an element runs past the end of its container")
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

func (c *cursor) byte() byte  { return c.take(1)[0] }
func (c *cursor) uint16() int { return int(binary.LittleEndian.Uint16(c.take(2))) }
func (c *cursor) uint32() int { return int(binary.LittleEndian.Uint32(c.take(4))) }

func (c *cursor) text(n int) listpack.Element    { return listpack.Of(c.take(n)) }
func (c *cursor) int(width int) listpack.Element { return listpack.Int(signed(c.take(width))) }

// open reads a layout that ends with ff, and returns a cursor over the rest.
func (d *decoder) open() cursor {
	b := d.string()
	d.require(len(b) > 0 && b[len(b)-1] == packEnd, "a container lacks its end mark")
	d.unpacked = d.unpacked[:0]
	return cursor{&d.source, b[:len(b)-1]}
}

func (d *decoder) listpack() []listpack.Element {
	c := d.open()
	size := len(c.rest) + 1
	d.require(c.uint32() == size, "a listpack's size is wrong")
	count := c.uint16()
	for len(c.rest) > 0 {
		before := len(c.rest)
		if size := int(c.rest[0]-packString6) + 1; size <= 1<<6 && size < before && int(c.rest[size]) == size {
			d.unpacked, c.rest = append(d.unpacked, listpack.Of(c.rest[1:size])), c.rest[size+1:]
			continue // A short string, as most are.
		}
		d.unpacked = append(d.unpacked, c.listpackElement())
		c.backSize(before - len(c.rest))
	}
	d.require(count == len(d.unpacked) || count == unknownCount, "a listpack's count is wrong")
	return d.unpacked
}

func (c *cursor) listpackElement() listpack.Element {
	switch tag := c.byte(); {
	case tag < packString6:
		return listpack.Int(int64(tag))
	case tag < packInt13:
		return c.text(int(tag - packString6))
	case tag < packString12:
		return listpack.Int((int64(tag)<<8 | int64(c.byte())) << (64 - 13) >> (64 - 13))
	case tag < packString32:
		return c.text(int(tag-packString12)<<8 | int(c.byte()))
	case tag == packString32:
		return c.text(c.uint32())
	case tag <= packInt32:
		return c.int(int(tag-packInt16) + 2)
	default:
		c.s.require(tag == packInt64, "a listpack's element has an unknown tag")
		return c.int(8)
	}
}

// backSize checks the size that ends an element. Servers differ in how many bytes they spend on
// some sizes, so it takes bytes until they add up.
func (c *cursor) backSize(size int) {
	found := int(c.byte())
	for width := 1; found < size && width < 5; width++ {
		b := c.byte()
		c.s.require(b >= 0x80, "a listpack's element has two different sizes")
		found = found<<7 | int(b&0x7f)
	}
	c.s.require(found == size, "a listpack's element has two different sizes")
}

// ziplist reads what the listpack replaced in Redis 7:
//
//	| size: 4 bytes | offset of the last element: 4 | count: 2 | element | … | ff |
//	element   | size of the one before | tag | content |
func (d *decoder) ziplist() []listpack.Element {
	c := d.open()
	end := len(c.rest)
	d.require(c.uint32() == end+1, "a ziplist's size is wrong")
	last, count := c.uint32(), c.uint16()
	previous := 0
	for len(c.rest) > 0 {
		before := len(c.rest)
		d.require(c.shortLength() == previous, "a ziplist's element has two different sizes")
		d.unpacked = append(d.unpacked, c.ziplistElement())
		previous = before - len(c.rest)
	}
	d.require(last == end-previous, "a ziplist's last element is misplaced")
	d.require(count == len(d.unpacked) || count == unknownCount, "a ziplist's count is wrong")
	return d.unpacked
}

// shortLength reads one byte, or fe and four more.
func (c *cursor) shortLength() int {
	const long = 0xfe
	n := int(c.byte())
	c.s.require(n <= long, "a container ends early")
	if n == long {
		return c.uint32()
	}
	return n
}

func (c *cursor) ziplistElement() listpack.Element {
	switch tag := c.byte(); {
	case tag < length14:
		return c.text(int(tag))
	case tag < length32:
		return c.text(int(tag-length14)<<8 | int(c.byte()))
	case tag == length32:
		return c.text(int(binary.BigEndian.Uint32(c.take(4))))
	case tag == 0xc0, tag == 0xd0, tag == 0xe0:
		return c.int(2 << (tag >> 4 & 3))
	case tag == 0xf0:
		return c.int(3)
	case tag == 0xfe:
		return c.int(1)
	default:
		c.s.require(0xf1 <= tag && tag <= 0xfd, "a ziplist's element has an unknown tag")
		return listpack.Int(int64(tag - 0xf1))
	}
}

// zipmap reads a small hash of Redis 2.4 or earlier:
//
//	| count | length | field | length | spare | value | spare bytes | … | ff |
func (d *decoder) zipmap() []listpack.Element {
	const tooManyToCount = 254
	c := d.open()
	count := int(c.byte())
	for len(c.rest) > 0 {
		field := c.text(c.shortLength())
		length, spare := c.shortLength(), int(c.byte())
		d.unpacked = append(d.unpacked, field, c.text(length))
		c.take(spare)
	}
	d.require(2*count == len(d.unpacked) || count == tooManyToCount, "a zipmap's count is wrong")
	return d.unpacked
}

// intset reads | width: 4 bytes | count: 4 bytes | integer | integer | … |
func (d *decoder) intset() []listpack.Element {
	c := cursor{&d.source, d.string()}
	width, count := c.uint32(), c.uint32()
	d.require((width == 2 || width == 4 || width == 8) && width*count == len(c.rest), "an intset's size is wrong")
	d.unpacked = d.unpacked[:0]
	var previous int64
	for i := range count {
		n := signed(c.take(width))
		d.require(i == 0 || previous < n, "an intset is out of order")
		d.unpacked, previous = append(d.unpacked, listpack.Int(n)), n
	}
	return d.unpacked
}
