package cpu

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Each function here gives as much of its input as it can to a vector kernel, which works in
// whole blocks and returns how far it got. Plain Go does the rest, or all of it on a processor
// that has no kernel.

// ToLine returns how many bytes of b come before the start of a cache line. A vector that
// straddles two lines costs two loads.
func ToLine(b []byte) int {
	const line = 64
	return min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(b)))%line), len(b))
}

// OnesCount returns the number of bits that are set in b.
func OnesCount(b []byte) int {
	head := ToLine(b)
	count, done := onesCountVector(b[head:])
	return onesCountPlain(b[:head]) + count + onesCountPlain(b[head+done:])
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
