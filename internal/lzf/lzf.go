// Package lzf is the compression that Redis uses in RDB files and in the middle of long lists.
//
// Compressed data is a sequence of instructions, each starting with a control byte:
//
//	000nnnnn                      take the n+1 bytes that follow
//	nnnddddd dddddddd             repeat n+2 bytes of the output, from d+1 back
//	111ddddd nnnnnnnn dddddddd    repeat n+9 bytes likewise
package lzf

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

const (
	maxLiterals = 1 << 5
	maxDistance = 1 << 13
	longRepeat  = 7 // the length code that says a byte of length follows
	maxRepeat   = longRepeat + 255 + 2
)

// ErrDamaged means that the input is not LZF, or does not expand to the expected length.
var ErrDamaged = errors.New("lzf: damaged data")

// Append compresses src, which must be under 4 GB, onto the end of dst. Data without repeats
// grows by a byte in 32.
func Append(dst, src []byte) []byte {
	if len(src) < 1<<9 { // Clearing a large table would take longer than the rest.
		return compress(dst, src, make([]uint32, 1<<8))
	}
	return compress(dst, src, make([]uint32, 1<<12))
}

// compress keeps in lastSeen where four bytes with each hash last began. The format can repeat
// three, but that saves next to nothing, and each instruction takes time to write and to read.
func compress(dst, src []byte, lastSeen []uint32) []byte {
	done, hashBits := 0, bits.TrailingZeros(uint(len(lastSeen)))
	for at := 1; at+4 <= len(src); {
		four := binary.LittleEndian.Uint32(src[at:])
		seen := &lastSeen[four*0x9e3779b1>>((32-hashBits)&31)]
		from := int(*seen)
		*seen = uint32(at)
		if at-from > maxDistance || binary.LittleEndian.Uint32(src[from:]) != four {
			at += 1 + min((at-done)>>6, 15) // Hurry over data that shows no repeats.
			continue
		}
		n := sharedLength(src[from:], src[at:min(at+maxRepeat, len(src))])
		dst = appendRepeat(appendLiterals(dst, src[done:at]), n-2, at-from-1)
		at += n
		done = at
	}
	return appendLiterals(dst, src[done:])
}

// sharedLength returns how many bytes a and b start with in common. The shorter is b.
func sharedLength(a, b []byte) (n int) {
	for ; n+8 <= len(b); n += 8 {
		if differ := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	for n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func appendLiterals(dst, literals []byte) []byte {
	for len(literals) > 0 {
		n := min(len(literals), maxLiterals)
		dst, literals = append(append(dst, byte(n-1)), literals[:n]...), literals[n:]
	}
	return dst
}

func appendRepeat(dst []byte, n, d int) []byte {
	dst = append(dst, byte(min(n, longRepeat)<<5|d>>8))
	if n >= longRepeat {
		dst = append(dst, byte(n-longRepeat))
	}
	return append(dst, byte(d))
}

// Expand decompresses src, which must fill dst exactly.
//
// Most instructions are for a few bytes. Where there is room, it copies a fixed number instead,
// which needs no call and no branch on the length. The next instruction overwrites the excess.
func Expand(dst, src []byte) error {
	in, at := 0, 0
	for in < len(src) {
		control := int(src[in])
		in++
		if control < maxLiterals {
			n := control + 1
			switch {
			case in+maxLiterals <= len(src) && at+maxLiterals <= len(dst):
				to, from := (*[maxLiterals]byte)(dst[at:at+maxLiterals]), (*[maxLiterals]byte)(src[in:in+maxLiterals])
				*(*chunk)(to[:]), *(*chunk)(to[chunkSize:]) = chunk(from[:]), chunk(from[chunkSize:])
			case in+n <= len(src) && at+n <= len(dst):
				copy(dst[at:], src[in:in+n])
			default:
				return ErrDamaged
			}
			in, at = in+n, at+n
			continue
		}

		n := control>>5 + 2
		if control>>5 == longRepeat && in < len(src) {
			n += int(src[in])
			in++
		}
		if in >= len(src) {
			return ErrDamaged
		}
		from, end := at-(control%maxLiterals<<8|int(src[in]))-1, at+n
		in++
		if from < 0 || end > len(dst) {
			return ErrDamaged
		}
		if n <= chunkSize && from+n <= at && at+chunkSize <= len(dst) {
			*(*chunk)(dst[at : at+chunkSize]) = chunk(dst[from : from+chunkSize])
			at = end
		}
		// A repeat may run into its own output, so each copy takes only what is there already.
		for at < end {
			at += copy(dst[at:end], dst[from:at])
		}
	}
	if at < len(dst) {
		return ErrDamaged
	}
	return nil
}

// A chunk is what one instruction of the processor copies.
type chunk = [chunkSize]byte

const chunkSize = 16
