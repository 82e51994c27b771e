// Package bitmap treats a string as an array of bits.
//
// Bit 0 is the highest bit of the first byte, so a string written out in binary reads in order:
//
//	byte    | 0               | 1               |
//	bit     | 0 1 2 3 4 5 6 7 | 8 9 …           |
//	"a"     | 0 1 1 0 0 0 0 1 | 0 0 0 0 0 0 0 0 | …
//
// A string is taken to go on for ever with zeros. Nothing here changes its length: the caller
// pads it before a write.
//
// A compressed form such as a Roaring bitmap would be smaller when few bits are set, but clients
// read and write these very bytes with GET and SETRANGE.
package bitmap

import (
	"bytes"
	"math/bits"

	"miniredisd/internal/cpu"
)

// Size returns the length of the shortest string that has a bit at the offset.
func Size(offset int) int { return offset>>3 + 1 }

func maskOf(offset int) byte { return 0x80 >> (offset & 7) }

// Get returns a bit.
func Get(b []byte, offset int) bool { return offset>>3 < len(b) && b[offset>>3]&maskOf(offset) != 0 }

// Set changes a bit, and returns what it was.
func Set(b []byte, offset int, on bool) (was bool) {
	if was = Get(b, offset); was != on {
		b[offset>>3] ^= maskOf(offset)
	}
	return was
}

// cut returns the bytes that hold the bits in [from, to), which must not be empty, and masks of
// the bits in the first and the last of them that lie outside.
func cut(b []byte, from, to int) (span []byte, before, after byte) {
	return b[from>>3 : Size(to-1)], ^(0xff >> (from & 7)), maskOf(to-1) - 1
}

// Count returns how many of the bits in [from, to) are set.
func Count(b []byte, from, to int) int {
	if from >= to {
		return 0
	}
	span, before, after := cut(b, from, to)
	return cpu.OnesCount(span) - bits.OnesCount8(span[0]&before) - bits.OnesCount8(span[len(span)-1]&after)
}

// Find returns the offset of the first bit in [from, to) that has a value, or -1.
func Find(b []byte, from, to int, on bool) int {
	if from >= to {
		return -1
	}
	var barren byte // a byte that lacks the bit
	if !on {
		barren = 0xff
	}
	span, before, _ := cut(b, from, to)
	i, matches := 0, (span[0]^barren)&^before
	if matches == 0 {
		if i = 1 + runLength(span[1:], barren); i == len(span) {
			return -1
		}
		matches = span[i] ^ barren
	}
	if offset := from&^7 + 8*i + bits.LeadingZeros8(matches); offset < to {
		return offset
	}
	return -1
}

// runLength returns how many bytes at the start of b are x.
func runLength(b []byte, x byte) (n int) {
	// Bytes are all alike if they equal themselves moved along by one, and the standard library
	// compares in vectors.
	for _, stride := range [...]int{1024, 32} {
		for n+stride < len(b) && b[n] == x && bytes.Equal(b[n:n+stride], b[n+1:n+stride+1]) {
			n += stride
		}
	}
	for n < len(b) && b[n] == x {
		n++
	}
	return n
}
