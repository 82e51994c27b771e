// Package hll is the HyperLogLog, which counts distinct elements in 12 KB with a standard error
// of 0.81%.
//
// Half of all hashes end in a one, a quarter in a one and a zero, and so on. So the longest run of
// trailing zeros seen so far hints at how many different hashes there have been, and seeing one
// again changes nothing. A single such hint is wildly off. Here 14 bits of the hash pick one of
// 16,384 registers, each keeps the highest rank (zeros plus one) of the other 50 bits, and the
// estimate is drawn from them all. The union of two sets has the greater of each pair of registers.
//
// A HyperLogLog is a string, and clients copy it between servers with GET and SET. Its bytes are
// therefore the ones that Redis would have after the same commands:
//
//	+---------+----------+-------+--------------------------+-----------+
//	| H Y L L | encoding | 0 0 0 | the last count, 8 bytes  | registers |
//	+---------+----------+-------+--------------------------+-----------+
//
// The count is little-endian, and its top bit is set once it is stale. The dense encoding packs
// six bits a register, from the low bit of each byte up. The sparse one, which a HyperLogLog
// starts with, is a list of runs of equal registers:
//
//	00nnnnnn             n+1 zeros, up to 64
//	01nnnnnn nnnnnnnn    n+1 zeros, up to 16,384
//	1rrrrrnn             n+1 registers of rank r+1: up to 4, of rank up to 32
//
// The runs add up to exactly 16,384 registers, and no rank is above 51. But any client can write
// any string, so nothing here takes either on trust.
package hll

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"miniredisd/internal/murmur"
)

const (
	indexBits = 14
	// Size is the number of registers.
	Size    = 1 << indexBits
	maxRank = 64 - indexBits + 1
	seed    = 0xadc83b19

	magic      = "HYLL"
	encodingAt = 4
	countAt    = 8
	headerSize = 16
	staleAt    = headerSize - 1
	staleBit   = 0x80

	dense     = 0
	sparse    = 1
	denseSize = headerSize + Size*6/8
)

// Empty is a HyperLogLog of no elements.
const Empty = magic + "\x01\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00" + "\x7f\xff"

// The errors, as Redis words them.
var (
	ErrNotHLL  = errors.New("WRONGTYPE Key is not a valid HyperLogLog string value.")
	ErrDamaged = errors.New("INVALIDOBJ Corrupted HLL object detected")
)

// An HLL is a string that has the header of a HyperLogLog.
type HLL []byte

// Of returns a string as an HLL, in place.
func Of(text []byte) (HLL, error) {
	if len(text) < headerSize || string(text[:len(magic)]) != magic {
		return nil, ErrNotHLL
	}
	if encoding := text[encodingAt]; encoding == sparse || encoding == dense && len(text) == denseSize {
		return text, nil
	}
	return nil, ErrNotHLL
}

// Dense reports whether h has the dense encoding.
func (h HLL) Dense() bool { return h[encodingAt] == dense }

func (h HLL) body() []byte { return h[headerSize:] }

// Cached returns the last count, and whether it still holds.
func (h HLL) Cached() (count int64, fresh bool) {
	count = int64(binary.LittleEndian.Uint64(h[countAt:]))
	return count, count >= 0
}

// Cache records a count.
func (h HLL) Cache(count int64) { binary.LittleEndian.PutUint64(h[countAt:], uint64(count)) }

// MarkStale records that the last count no longer holds.
func (h HLL) MarkStale() { h[staleAt] |= staleBit }

// Count estimates the number of elements from the registers.
func (h HLL) Count() (int64, error) {
	if h.Dense() {
		return h.countDense() // by itself, as it needs a large stack frame
	}
	if !h.sound() {
		return 0, ErrDamaged
	}
	var ranks histogram
	for _, run := range h.runs {
		ranks[run.Rank] += run.Length
	}
	return ranks.estimate(), nil
}

func (h HLL) countDense() (int64, error) {
	var registers Registers
	if err := registers.Merge(h); err != nil {
		return 0, err
	}
	return registers.Count(), nil
}

// place returns the register that an element belongs to, and the element's rank.
func place(element []byte) (index int, rank uint8) {
	hash := murmur.Sum64A(element, seed)
	return int(hash % Size), uint8(1 + bits.TrailingZeros64(hash>>indexBits|1<<(maxRank-1)))
}

// raiseDense makes a register at least rank, and reports whether that changed it.
func raiseDense(body []byte, index int, rank uint8) bool {
	group, shift := body[index/4*3:][:3], index%4*6
	four := uint32(group[0]) | uint32(group[1])<<8 | uint32(group[2])<<16
	old := uint8(four>>shift) & 63
	if old >= rank {
		return false
	}
	four += uint32(rank-old) << shift
	group[0], group[1], group[2] = byte(four), byte(four>>8), byte(four>>16)
	return true
}
