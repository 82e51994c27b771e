package rdb

import (
	"encoding/binary"
	"math"
	"slices"

	"miniredisd/internal/lzf"
	"miniredisd/internal/number"
)

const (
	// A shorter string seldom shrinks by enough to pay for the time.
	minCompressed = 64
	// A longer string is written in pieces of this size, with pauses between. It is not compressed,
	// since the compressed length would have to come first.
	piece = 128 << 10
)

// breathe pauses if it is time to.
func (e *Encoder) breathe() {
	if e.Pause != nil && len(e.Buffer) > e.PauseAt {
		e.Pause()
	}
}

func (e *Encoder) byte(b byte)      { e.Buffer = append(e.Buffer, b) }
func (e *Encoder) count(n int)      { e.length(uint64(n)) }
func (e *Encoder) time(ms int64)    { e.Buffer = binary.LittleEndian.AppendUint64(e.Buffer, uint64(ms)) }
func (e *Encoder) double(f float64) { e.time(int64(math.Float64bits(f))) }

func (e *Encoder) length(n uint64) {
	switch {
	case n < 1<<6:
		e.byte(byte(n))
	case n < 1<<14:
		e.Buffer = append(e.Buffer, length14|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		e.Buffer = binary.BigEndian.AppendUint32(append(e.Buffer, length32), uint32(n))
	default:
		e.Buffer = binary.BigEndian.AppendUint64(append(e.Buffer, length64), n)
	}
}

// integer writes the string that spells n, if that has a short form.
func (e *Encoder) integer(n int64) (written bool) {
	switch n {
	case int64(int8(n)):
		e.Buffer = append(e.Buffer, stringInt8, byte(n))
	case int64(int16(n)):
		e.Buffer = binary.LittleEndian.AppendUint16(append(e.Buffer, stringInt16), uint16(n))
	case int64(int32(n)):
		e.Buffer = binary.LittleEndian.AppendUint32(append(e.Buffer, stringInt32), uint32(n))
	default:
		return false
	}
	return true
}

// text writes a string that may well spell a number.
func (e *Encoder) text(s []byte) {
	if n, ok := number.ParseInt(s); !ok || !e.integer(n) {
		e.string(s)
	}
}

func (e *Encoder) string(s []byte) {
	if len(s) < minCompressed {
		e.Buffer = append(append(e.Buffer, byte(len(s))), s...) // The length fits six bits.
		return
	}
	if e.Compress && len(s) <= piece && e.compressed(s) {
		return
	}
	e.count(len(s))
	e.bytes(s)
}

func (e *Encoder) bytes(s []byte) {
	if len(s) <= piece {
		e.Buffer = append(e.Buffer, s...)
		return
	}
	for part := range slices.Chunk(s, piece) {
		e.Buffer = append(e.Buffer, part...)
		e.breathe()
	}
}

// compressed writes a string compressed, if that makes it shorter.
func (e *Encoder) compressed(s []byte) (written bool) {
	const overhead = 6 // at most, for the mark and the second length
	if e.packed = lzf.Append(e.packed[:0], s); len(e.packed)+overhead >= len(s) {
		return false
	}
	e.byte(stringCompressed)
	e.count(len(e.packed))
	e.count(len(s))
	e.Buffer = append(e.Buffer, e.packed...)
	return true
}
