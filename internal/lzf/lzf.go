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
func Expand(dst, src []byte) error {
	in, at := 0, 0
	for {
		if in, at = expandShort(dst, src, in, at); in == len(src) {
			break
		}
		control := int(src[in])
		in++
		if control < maxLiterals {
			n := control + 1
			if n > len(src)-in || n > len(dst)-at {
				return ErrDamaged
			}
			at += copy(dst[at:], src[in:in+n])
			in += n
			continue
		}

		n := control>>5 + 2
		if control>>5 == longRepeat && in < len(src) {
			n += int(src[in])
			in++
		}
		if in == len(src) {
			return ErrDamaged
		}
		from, end := at-(control%maxLiterals<<8|int(src[in]))-1, at+n
		in++
		if from < 0 || end > len(dst) {
			return ErrDamaged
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

// expandShort follows instructions from src[in] to dst[at] for as long as they are short, sound and
// far from either end, and returns where it stopped.
//
// Nearly all are, and the processor cannot guess which kind comes next or how long it is. So this
// works out both kinds and picks one by arithmetic, and always copies the same number of bytes.
// The next instruction overwrites the excess.
func expandShort(dst, src []byte, in, at int) (_, _ int) {
	const half, most = maxLiterals / 2, maxLiterals
	sources := [2][]byte{dst, src}
	for in+most < len(src) && at+most <= len(dst) {
		next := src[in : in+3]
		control := int(next[0])
		literal := (control - maxLiterals) >> 63 // all ones, or zero
		long := (longRepeat<<5 - 1 - control) >> 63
		n := control>>5 + 2 + int(next[1])&long + (control-1)&literal
		distance := control%maxLiterals<<8 + int(next[1])&^long + int(next[2])&long + 1
		from := (in+1)&literal | (at-distance)&^literal
		if from|(most-n)|(distance-n)&^literal < 0 {
			break
		}
		source, to := sources[literal&1][from:from+most], dst[at:at+most]
		first, second := [half]byte(source), [half]byte(source[half:])
		*(*[half]byte)(to), *(*[half]byte)(to[half:]) = first, second
		in, at = in+2-long+control&literal, at+n
	}
	return in, at
}
