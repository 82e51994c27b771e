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
	"slices"
)

const (
	maxLiterals = 1 << 5
	maxDistance = 1 << 13
	longRepeat  = 7 // the length code that says a byte of length follows
	minRepeat   = 3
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

// compress keeps in lastSeen where three bytes with each hash last began.
func compress(dst, src []byte, lastSeen []uint32) []byte {
	done, hashBits := 0, bits.TrailingZeros(uint(len(lastSeen)))
	for at := 1; at+4 <= len(src); {
		three := binary.LittleEndian.Uint32(src[at:]) << 8
		seen := &lastSeen[three*0x9e3779b1>>((32-hashBits)&31)]
		from := int(*seen)
		*seen = uint32(at)
		if at-from > maxDistance || binary.LittleEndian.Uint32(src[from:])<<8 != three {
			at++
			continue
		}
		n, most := minRepeat, min(maxRepeat, len(src)-at)
		for n < most && src[from+n] == src[at+n] {
			n++
		}
		dst = appendRepeat(appendLiterals(dst, src[done:at]), n-2, at-from-1)
		at += n
		done = at
	}
	return appendLiterals(dst, src[done:])
}

func appendLiterals(dst, literals []byte) []byte {
	for chunk := range slices.Chunk(literals, maxLiterals) {
		dst = append(append(dst, byte(len(chunk)-1)), chunk...)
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
func Expand(dst, src []byte) error {
	at := 0
	for len(src) > 0 {
		control := int(src[0])
		if control < maxLiterals {
			n := control + 1
			if n >= len(src) || n > len(dst)-at {
				return ErrDamaged
			}
			at += copy(dst[at:], src[1:1+n])
			src = src[1+n:]
			continue
		}

		n, size := control>>5+2, 2
		if control>>5 == longRepeat && len(src) > 1 {
			n, size = n+int(src[1]), 3
		}
		if size > len(src) || n > len(dst)-at {
			return ErrDamaged
		}
		from := at - (control%maxLiterals<<8 | int(src[size-1])) - 1
		if from < 0 {
			return ErrDamaged
		}
		// A repeat may run into its own output, so each copy takes only what is there already.
		for end := at + n; at < end; {
			at += copy(dst[at:end], dst[from:at])
		}
		src = src[size:]
	}
	if at < len(dst) {
		return ErrDamaged
	}
	return nil
}
