package cpu

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
)

// Each function here gives as much of its input as it can to a vector kernel, which works in
// whole blocks and returns how far it got. Plain Go does the rest, or all of it on a processor
// that has no kernel.

// OnesCount returns the number of bits that are set in b.
func OnesCount(b []byte) int {
	count, done := onesCountVector(b)
	return count + onesCountPlain(b[done:])
}

func onesCountPlain(b []byte) (count int) {
	for ; len(b) >= 8; b = b[8:] {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(b))
	}
	for _, x := range b {
		count += bits.OnesCount8(x)
	}
	return count
}

// And sets dst to a & b, which must be at least as long. Either may be dst itself.
func And(dst, a, b []byte) {
	done := andVector(dst, a[:len(dst)], b[:len(dst)])
	combinePlain(dst[done:], a[done:], b[done:], func(x, y uint64) uint64 { return x & y })
}

// Or is And for a | b.
func Or(dst, a, b []byte) {
	done := orVector(dst, a[:len(dst)], b[:len(dst)])
	combinePlain(dst[done:], a[done:], b[done:], func(x, y uint64) uint64 { return x | y })
}

// Xor is And for a ^ b. The standard library has this one, in vectors half as wide.
func Xor(dst, a, b []byte) {
	done := xorVector(dst, a[:len(dst)], b[:len(dst)])
	subtle.XORBytes(dst[done:], a[done:len(dst)], b[done:len(dst)])
}

func combinePlain(dst, a, b []byte, op func(x, y uint64) uint64) {
	for ; len(dst) >= 8; dst, a, b = dst[8:], a[8:], b[8:] {
		binary.LittleEndian.PutUint64(dst, op(binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)))
	}
	for i := range dst {
		dst[i] = byte(op(uint64(a[i]), uint64(b[i])))
	}
}

// MaxUnpack6 raises each of values to the matching 6-bit number in packed, and returns the
// largest of those numbers. They go four to three bytes, from the low bit up, so the number of
// values must be a multiple of four.
func MaxUnpack6(values, packed []byte) (largest byte) {
	largest, done := maxUnpack6Vector(values, packed[:len(values)/4*3])
	return max(largest, maxUnpack6Plain(values[done:], packed[done/4*3:]))
}

func maxUnpack6Plain(values, packed []byte) (largest byte) {
	for ; len(values) >= 4; values, packed = values[4:], packed[3:] {
		group := uint(packed[0]) | uint(packed[1])<<8 | uint(packed[2])<<16
		for i := range 4 {
			n := group >> (6 * i) & 63
			values[i], largest = byte(max(uint(values[i]), n)), byte(max(uint(largest), n))
		}
	}
	return largest
}

// Pack6 writes values, each below 64, in the form that MaxUnpack6 reads.
func Pack6(packed, values []byte) {
	done := pack6Vector(packed[:len(values)/4*3], values)
	pack6Plain(packed[done/4*3:], values[done:])
}

func pack6Plain(packed, values []byte) {
	for ; len(values) >= 4; values, packed = values[4:], packed[3:] {
		packed[0] = values[0] | values[1]<<6
		packed[1] = values[1]>>2 | values[2]<<4
		packed[2] = values[2]>>4 | values[3]<<2
	}
}
