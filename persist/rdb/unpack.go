package rdb

import (
	"encoding/binary"
	"slices"

	"miniredisd/datatypes/listpack"
)

// Redis saves a small collection as a string that holds one of its compact layouts. What is read
// from one is valid until the next read from the source.

// A container gives the elements of such a string in turn. A listpack is read as they are taken.
// The older layouts are rare, so they are unpacked beforehand.
type container struct {
	s        *source
	unpacked []listpack.Element

	body         []byte // of a listpack
	at           int
	taken, count int
}

// open reads the layout that goes with a type.
func (d *decoder) open(t byte) container {
	switch t {
	case typeHashZipmap:
		return container{s: &d.source, unpacked: d.zipmap()}
	case typeListZiplist, typeListZiplists, typeHashZiplist, typeZSetZiplist:
		return container{s: &d.source, unpacked: d.ziplist()}
	}
	c := d.frame()
	size := len(c.rest) + 1
	d.require(c.uint32() == size, "a listpack's size is wrong")
	count := c.uint16()
	return container{s: &d.source, body: c.rest, count: count}
}

// more reports whether an element is left. Only once it is false has the container been checked.
func (c *container) more() bool { return c.at < len(c.body) || c.moreUnpacked() }

func (c *container) moreUnpacked() bool {
	c.s.require(c.taken == c.count || c.count == unknownCount, "a listpack's count is wrong")
	return len(c.unpacked) > 0
}

// next takes an element.
func (c *container) next() (e listpack.Element) {
	b, size := c.body[c.at:], 0
	if len(b) < 2 {
		return c.nextUnpacked()
	}
	switch tag := int(b[0]); {
	case tag < packString6:
		e, size = listpack.Int(int64(tag)), 1
	case tag < packInt13:
		size = 1 + tag - packString6
		e = listpack.Bytes(b[1:min(size, len(b))])
	case tag < packString12:
		e, size = listpack.Int(int64(tag<<8|int(b[1]))<<(64-13)>>(64-13)), 2
	case packInt16 <= tag && tag <= packInt32:
		size = 3 + tag - packInt16
		e = listpack.Int(signed(b[1:min(size, len(b))]))
	default:
		return c.nextLong()
	}
	c.s.require(size < len(b) && int(b[size]) == size, twoSizes)
	c.at += size + 1
	c.taken++
	return e
}

// nextLong takes an element of the kinds that next leaves.
func (c *container) nextLong() (e listpack.Element) {
	r := cursor{c.s, c.body[c.at:]}
	switch tag := r.byte(); {
	case tag < packString32:
		e = r.text(int(tag-packString12)<<8 | int(r.byte()))
	case tag == packString32:
		e = r.text(r.uint32())
	default:
		c.s.require(tag == packInt64, "a listpack's element has an unknown tag")
		e = r.int(8)
	}
	r.backSize(len(c.body) - len(r.rest) - c.at)
	c.at = len(c.body) - len(r.rest)
	c.taken++
	return e
}

func (c *container) nextUnpacked() (e listpack.Element) {
	c.s.require(len(c.unpacked) > 0, "a container's last record is incomplete")
	e, c.unpacked = c.unpacked[0], c.unpacked[1:]
	return e
}

// int takes an element that must be held as a number.
func (c *container) int() int64 {
	if b := c.body[c.at:]; len(b) >= 2 && b[0] < packString6 && b[1] == 1 { // Half of a stream is these.
		c.at, c.taken = c.at+2, c.taken+1
		return int64(b[0])
	}
	n, ok := c.next().Int()
	c.s.require(ok, "a container has text in place of a number")
	return n
}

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

func (c *cursor) text(n int) listpack.Element    { return listpack.Bytes(c.take(n)) }
func (c *cursor) int(width int) listpack.Element { return listpack.Int(signed(c.take(width))) }

// frame reads a layout that ends with ff, and returns a cursor over the rest.
func (d *decoder) frame() cursor {
	b := d.string()
	d.require(len(b) > 0 && b[len(b)-1] == packEnd, "a container lacks its end mark")
	d.unpacked = d.unpacked[:0]
	return cursor{&d.source, b[:len(b)-1]}
}

const twoSizes = "a listpack's element has two different sizes"

// backSize checks the size that ends an element. Servers differ in how many bytes they spend on
// some sizes, so it takes bytes until they add up.
func (c *cursor) backSize(size int) {
	found := int(c.byte())
	for width := 1; found < size && width < 5; width++ {
		b := c.byte()
		c.s.require(b >= 0x80, twoSizes)
		found = found<<7 | int(b&0x7f)
	}
	c.s.require(found == size, twoSizes)
}

// ziplist reads what the listpack replaced in Redis 7:
//
//	| size: 4 bytes | offset of the last element: 4 | count: 2 | element | … | ff |
//	element   | size of the one before | tag | content |
func (d *decoder) ziplist() []listpack.Element {
	c := d.frame()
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
	c := d.frame()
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
func (d *decoder) intset() []int64 {
	c := cursor{&d.source, d.string()}
	width, count := c.uint32(), c.uint32()
	d.require((width == 2 || width == 4 || width == 8) && width*count == len(c.rest), "an intset's size is wrong")
	integers := slices.Grow(d.integers[:0], count)[:count]
	for i := range integers {
		integers[i] = signed(c.rest[i*width:][:width])
		d.require(i == 0 || integers[i-1] < integers[i], "an intset is out of order")
	}
	d.integers = integers
	return integers
}
