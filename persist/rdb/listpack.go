package rdb

import (
	"encoding/binary"
	"math"
	"math/bits"

	"miniredisd/internal/number"
)

// Redis's listpack, which differs from the one in package listpack:
//
//	| size: 4 bytes | count: 2 bytes | element | element | … | ff |
//	element   | tag | content | size of those two, to be read backwards |
//
// The tags, with the bits of a number or of a string's length:
const (
	packInt7     = 0x00 // 0nnnnnnn
	packString6  = 0x80 // 10llllll
	packInt13    = 0xc0 // 110nnnnn nnnnnnnn
	packString12 = 0xe0 // 1110llll llllllll
	packString32 = 0xf0
	packInt16    = 0xf1
	packInt24    = 0xf2
	packInt32    = 0xf3
	packInt64    = 0xf4
	packEnd      = 0xff

	packHeaderSize = 6
	unknownCount   = math.MaxUint16
)

// A listpackWriter builds one listpack at a time.
type listpackWriter struct {
	bytes []byte
	count int
}

func (w *listpackWriter) start() {
	w.bytes, w.count = append(w.bytes[:0], make([]byte, packHeaderSize)...), 0
}

func (w *listpackWriter) finish() []byte {
	w.bytes = append(w.bytes, packEnd)
	binary.LittleEndian.PutUint32(w.bytes, uint32(len(w.bytes)))
	binary.LittleEndian.PutUint16(w.bytes[4:], uint16(min(w.count, unknownCount)))
	return w.bytes
}

func (w *listpackWriter) int(n int64) {
	b := w.bytes
	switch fits := func(width int) bool { return n>>(width-1) == n>>63 }; {
	case uint64(n) < 1<<7:
		b = append(b, packInt7|byte(n))
	case fits(13):
		b = append(b, packInt13|byte(n>>8)&0x1f, byte(n))
	case fits(16):
		b = append(b, packInt16, byte(n), byte(n>>8))
	case fits(24):
		b = append(b, packInt24, byte(n), byte(n>>8), byte(n>>16))
	case fits(32):
		b = binary.LittleEndian.AppendUint32(append(b, packInt32), uint32(n))
	default:
		b = binary.LittleEndian.AppendUint64(append(b, packInt64), uint64(n))
	}
	w.endElement(b)
}

func (w *listpackWriter) text(s []byte) {
	if n, ok := number.ParseInt(s); ok {
		w.int(n)
		return
	}
	b := w.bytes
	switch n := len(s); {
	case n < 1<<6:
		b = append(b, packString6|byte(n))
	case n < 1<<12:
		b = append(b, packString12|byte(n>>8), byte(n))
	default:
		b = binary.LittleEndian.AppendUint32(append(b, packString32), uint32(n))
	}
	w.endElement(append(b, s...))
}

// endElement takes the bytes with one more element, and adds its size.
func (w *listpackWriter) endElement(b []byte) {
	w.bytes = appendBackSize(b, len(b)-len(w.bytes))
	w.count++
}

// appendBackSize writes a size in groups of seven bits, all but the first with the top bit set.
//
// Redis 7 spends a byte more than this on the sizes 2^14-1, 2^21-1 and 2^28-1. Redis 8.8 and Valkey
// do not, and each side rejects or crashes on the other's form. None suits both: a string has only
// one spelling, and the byte that Redis 7 needs next is ff, which to the others ends the listpack.
func appendBackSize(b []byte, size int) []byte {
	shift := (bits.Len(uint(size)) - 1) / 7 * 7
	b = append(b, byte(size>>shift))
	for shift -= 7; shift >= 0; shift -= 7 {
		b = append(b, byte(size>>shift)|0x80)
	}
	return b
}
