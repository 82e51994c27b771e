// Package sds stores strings the way Redis does: the length in front, in as few bytes as will
// hold it, so that a string may contain any byte and its length costs nothing to find.
//
// The low three bits of the first byte give the kind of header:
//
//	kind    header                                 holds up to
//	sds5    | length:5 kind:3 |                    31 bytes
//	sds8    | kind | length:8  |                   255 bytes
//	sds16   | kind | length:16 |                   64 KB
//	sds32   | kind | length:32 |                   4 GB
//	sds64   | kind | length:64 |                   the rest
//
// The wider lengths are big-endian. The text follows, then any spare room:
//
//	| header | h e l l o | spare room … |
//
// Redis's headers also record the size of the allocation, and its strings end in a zero byte for
// C's sake. Here the arena knows the size of every block, so neither is stored.
//
// The functions work on byte slices that start with a string. They allocate nothing, so the same
// layout serves a key in the middle of an entry and a value in a block of its own.
package sds

import (
	"encoding/binary"
	"math"
)

// A Kind is the width of a header's length field.
type Kind uint8

// The kinds, from the smallest header to the largest.
const (
	Kind5 Kind = iota
	Kind8
	Kind16
	Kind32
	Kind64
)

const (
	kindBits = 3
	kindMask = 1<<kindBits - 1
	max5     = 1<<(8-kindBits) - 1

	// Past this length a growing string gains an eighth of spare room and no longer doubles.
	doublingLimit = 1 << 20
)

// KindFor returns the smallest kind that can describe n bytes.
func KindFor(n int) Kind {
	switch {
	case n <= max5:
		return Kind5
	case n <= math.MaxUint8:
		return Kind8
	case n <= math.MaxUint16:
		return Kind16
	case uint64(n) <= math.MaxUint32:
		return Kind32
	}
	return Kind64
}

// KindOf returns the kind of the string at the start of b.
func KindOf(b []byte) Kind { return Kind(b[0] & kindMask) }

// HeaderSize returns the number of bytes before the text.
func (k Kind) HeaderSize() int { return 1 + 1<<k>>1 }

// Size returns the number of bytes that Put uses for a text of n bytes.
func Size(n int) int {
	if n <= max5 {
		return 1 + n
	}
	return KindFor(n).HeaderSize() + n
}

// Bounds returns where the text of the string at the start of b begins and ends.
func Bounds(b []byte) (start, end int) {
	// This is written to be small enough for the compiler to inline, as is Text.
	start = 1 + 1<<(b[0]&kindMask)>>1
	end = int(b[0] >> kindBits) // zero unless the kind is Kind5
	for _, digit := range b[1:start] {
		end = end<<8 | int(digit)
	}
	return start, start + end
}

// Text returns the text of the string at the start of b, in place.
func Text(b []byte) []byte {
	start, end := Bounds(b)
	return b[start:end]
}

// Put writes text as a string at the start of b, and returns the number of bytes used.
func Put(b, text []byte) int {
	if len(text) <= max5 {
		b[0] = byte(len(text)) << kindBits
		return 1 + copy(b[1:], text)
	}
	kind := KindFor(len(text))
	return kind.HeaderSize() + copy(Init(b, kind, len(text)), text)
}

// Init writes a header for n bytes at the start of b, and returns the place for the text. Given
// the kind that is there already, it changes the length of a string and leaves the text alone.
func Init(b []byte, kind Kind, n int) []byte {
	b[0] = byte(kind)
	switch kind {
	case Kind5:
		b[0] |= byte(n) << kindBits
	case Kind8:
		b[1] = byte(n)
	case Kind16:
		binary.BigEndian.PutUint16(b[1:], uint16(n))
	case Kind32:
		binary.BigEndian.PutUint32(b[1:], uint32(n))
	case Kind64:
		binary.BigEndian.PutUint64(b[1:], uint64(n))
	}
	start := kind.HeaderSize()
	return b[start : start+n : start+n]
}

// Fits reports whether the string that has block to itself can grow to n bytes in place.
func Fits(block []byte, n int) bool {
	kind := KindOf(block)
	return KindFor(n) <= kind && kind.HeaderSize()+n <= len(block)
}

// Roomy returns how much text to make room for when a string outgrows its block and needs n
// bytes. The spare room is a share of the length, so that appending byte by byte takes linear
// time. (Redis adds a flat 1 MB to large strings and relies on realloc to avoid the copying.)
func Roomy(n int) int {
	if n < doublingLimit {
		return 2 * n
	}
	return n + max(doublingLimit, n/8)
}
