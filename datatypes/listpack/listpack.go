// Package listpack stores a sequence of strings end to end, with no pointers between them. It is
// the layout of small collections: searching a few hundred bytes in a row is quicker than
// following one pointer, and each string costs one byte more than its text.
//
//	| count | size | element | element | … |       count and size are varints
//
// An element's first byte says what it is:
//
//	00 to 7f    a string of that many bytes, which follow
//	80 to f0    the number 0 to 112
//	f1 to f8    a number in 1 to 8 bytes, which follow, big-endian
//	ff          a longer string: its length as a varint, then its bytes
//
// Redis's listpack ends each element with its length again, so that it can be walked backwards,
// and has 7 bytes of frame. Hashes, sets and sorted sets are searched forwards, so this one does
// without.
package listpack

import (
	"encoding/binary"
	"fmt"

	"miniredisd/internal/arena"
)

// A Pack is a listpack that runs from an offset in a tail to its end.
type Pack struct {
	Tail *arena.Tail
	At   int
}

// Create makes the pack empty, keeping the bytes of the tail before it.
func (p Pack) Create() { clear(p.Tail.Resize(p.At+2, p.At)[p.At:][:2]) }

// Open returns the number of elements, and their bytes in place. Offsets are into those bytes.
func (p Pack) Open() (count int, body []byte) {
	count, start, end := p.header()
	return count, p.Tail.Bytes()[start:end]
}

// Len returns the number of elements.
func (p Pack) Len() int {
	count, _, _ := p.header()
	return count
}

// End returns the offset in the tail at which the pack ends.
func (p Pack) End() int {
	_, _, end := p.header()
	return end
}

func (p Pack) header() (count, start, end int) {
	b := p.Tail.Bytes()[p.At:]
	if b[0]|b[1] < 0x80 {
		return int(b[0]), p.At + 2, p.At + 2 + int(b[1])
	}
	n, countWidth := binary.Uvarint(b)
	size, sizeWidth := binary.Uvarint(b[countWidth:])
	start = p.At + countWidth + sizeWidth
	return int(n), start, start + int(size)
}

func putHeader(b []byte, count, size int) {
	width := binary.PutUvarint(b, uint64(count))
	binary.PutUvarint(b[width:], uint64(size))
}

// Find looks for an element among every stride-th of body, starting with the first, and returns
// its offset, or -1.
func Find(body []byte, wanted Element, stride int) int {
	// Equal elements have equal bytes, so nothing needs decoding.
	var room [1 + maxShortText]byte
	encoded := room[:]
	if wanted.Size() > len(room) {
		encoded = make([]byte, wanted.Size())
	}
	last := wanted.Put(encoded) - 1

	for at := 0; at+last < len(body); {
		// Names tend to differ in length or at the end, so look there before comparing them whole.
		if body[at] == encoded[0] && body[at+last] == encoded[last] && string(body[at:][:last]) == string(encoded[:last]) {
			return at
		}
		for range stride {
			at += Skip(body[at:])
		}
	}
	return -1
}

// Splice replaces some elements, starting at an offset, with others. Those must not be slices of
// the pack.
func (p Pack) Splice(at, remove int, insert ...Element) {
	count, start, end := p.header()
	b := p.Tail.Bytes()
	rest := start + at // where the elements that stay begin
	for range remove {
		rest += Skip(b[rest:])
	}
	added := 0
	for _, e := range insert {
		added += e.Size()
	}

	count += len(insert) - remove
	size := at + added + end - rest
	newStart := p.At + uvarintSize(count) + uvarintSize(size)
	newRest, newEnd := newStart+at+added, newStart+size

	if newEnd > len(b) {
		b = p.Tail.Resize(newEnd, end)
	}
	// The two parts that stay must move in an order in which neither overwrites the other.
	if newStart < start {
		copy(b[newStart:], b[start:start+at])
	}
	if newRest != rest {
		copy(b[newRest:], b[rest:end])
	}
	if newStart > start {
		copy(b[newStart:], b[start:start+at])
	}

	putHeader(b[p.At:], count, size)
	at += newStart
	for _, e := range insert {
		at += e.Put(b[at:])
	}
	if newEnd < end {
		p.Tail.Resize(newEnd, newEnd)
	}
}

// Check verifies that the header agrees with the elements.
func (p Pack) Check() error {
	count, body := p.Open()
	found, at := 0, 0
	for ; at < len(body); found++ {
		at += Skip(body[at:])
	}
	if found != count || at != len(body) {
		return fmt.Errorf("listpack: found %d elements in %d bytes, but the header says %d in %d", found, at, count, len(body))
	}
	return nil
}
