package hll

import (
	"encoding/binary"

	"miniredisd/internal/cpu"
)

const (
	rankedBit = 0x80
	wideBit   = 0x40

	maxSparseRank = 32
	maxRankedRun  = 4
	maxNarrowRun  = 64
)

// A Run is a number of registers that have the same rank.
type Run struct {
	Rank   uint8
	Length int
	Bytes  int // that it is written in
}

// runStarts decodes the first byte of a run.
var runStarts = func() (table [256]Run) {
	for b := range table {
		switch {
		case b&rankedBit != 0:
			table[b] = Run{Rank: uint8(b>>2&31 + 1), Length: b&3 + 1, Bytes: 1}
		case b&wideBit != 0:
			table[b] = Run{Length: b&^wideBit<<8 + 1, Bytes: 2}
		default:
			table[b] = Run{Length: b + 1, Bytes: 1}
		}
	}
	return table
}()

// readRun decodes the run at an offset. If the body ends before the run does, it returns one that
// is too long to be right.
func readRun(body []byte, at int) Run {
	if at < len(body) {
		r := runStarts[body[at]]
		if r.Bytes == 1 {
			return r
		}
		if at+1 < len(body) {
			r.Length += int(body[at+1])
			return r
		}
	}
	return Run{Length: Size + 1}
}

// appendRun encodes a run, unless it is empty.
func appendRun(b []byte, rank uint8, length int) []byte {
	switch n := length - 1; {
	case length == 0:
		return b
	case rank > 0:
		return append(b, rankedRun(rank, length))
	case length <= maxNarrowRun:
		return append(b, byte(n))
	default:
		return append(b, wideBit|byte(n>>8), byte(n))
	}
}

func rankedRun(rank uint8, length int) byte { return rankedBit | (rank-1)<<2 | byte(length-1) }

// sound reports whether the runs of a sparse HyperLogLog cover exactly its registers.
func (h HLL) sound() bool { return cursor{}.endsWell(h.body()) }

// runs yields each run of one that is sound, with the index of its first register.
func (h HLL) runs(yield func(first int, r Run) bool) {
	for at, first := headerSize, 0; at < len(h); at++ {
		r := runStarts[h[at]]
		if r.Bytes == 2 {
			at++
			r.Length += int(h[at])
		}
		if !yield(first, r) {
			return
		}
		first += r.Length
	}
}

// Runs returns the runs of a sparse HyperLogLog.
func (h HLL) Runs() (runs []Run, err error) {
	if !h.sound() {
		return nil, ErrDamaged
	}
	for _, r := range h.runs {
		runs = append(runs, r)
	}
	return runs, nil
}

// A cursor is the start of a run in a sparse body.
type cursor struct {
	at       int // the offset of the run
	first    int // the index of its first register
	previous int // the offset of the run before it, if there is one
}

// seek moves on to the run that holds a register, and returns that run.
func (c *cursor) seek(body []byte, index int) Run {
	if len(body)-c.at >= 8 {
		c.skipWords(body, index)
	}
	for {
		r := readRun(body, c.at)
		if index < c.first+r.Length {
			return r
		}
		*c = cursor{at: c.at + r.Bytes, first: c.first + r.Length, previous: c.at}
	}
}

// endsWell reports whether the runs from c on cover the remaining registers and no more.
func (c cursor) endsWell(body []byte) bool {
	c.seek(body, Size)
	return c.at == len(body) && c.first == Size
}

// skipWords does most of the work of seek eight bytes at a time, and without the branch for each
// run that a processor cannot predict. Its masks have a 1 in each byte that they select.
func (c *cursor) skipWords(body []byte, index int) {
	const ones = 0x0101010101010101
	sumOfBytes := func(word uint64) int { return int(word * ones >> 56) } // if it is below 256

	skipped, covered, seconds := cpu.SkipRuns(body[c.at:], index-c.first)
	at, first := c.at+skipped, c.first+covered
	split := seconds >> 2 // 1 if the last word ended halfway through a wide run
	lastSeconds := seconds&1<<48 | seconds&2<<55
	for ; at+8 <= len(body); at += 8 {
		word := binary.LittleEndian.Uint64(body[at:])
		ranked := word >> 7 & ones
		looksWide := word >> 6 & ones &^ ranked
		wide := wideStarts[uint8(looksWide*0x0102040810204080>>56&^split)] // The product gathers the 1s.
		seconds = wide<<8 | split

		// Every byte but the first of a wide run adds one more than its length bits say.
		lows := word &^ (ranked&^seconds*0xfc | wide*0xff)
		pairs := lows&0x00ff00ff00ff00ff + lows>>8&0x00ff00ff00ff00ff
		length := int(pairs*0x0001000100010001>>48) + 8 - sumOfBytes(wide) + sumOfBytes(word&(wide*0x3f))<<8
		if index < first+length {
			break
		}
		first, split, lastSeconds = first+length, wide>>56, seconds
	}
	if at == c.at {
		return
	}
	if split == 1 {
		at--
		first -= int(body[at]&^wideBit) << 8
		lastSeconds <<= 8
	}
	*c = cursor{at: at, first: first, previous: at - 1 - int(lastSeconds>>56)}
}

// wideStarts takes a bit for each of eight bytes that look like the start of a wide run, and gives
// a mask of those that are one. The others are second bytes, which can look like anything.
var wideStarts = func() (table [256]uint64) {
	for looksWide := range table {
		for i := 0; i < 8; i++ {
			if looksWide>>i&1 == 1 {
				table[looksWide] |= 1 << (8 * i)
				i++
			}
		}
	}
	return table
}()

// joinRuns joins neighbouring runs of one rank from an offset on, and returns the shortened body.
// It takes five steps and stops, as Redis does: a tidier result would be different bytes.
func joinRuns(body []byte, at int) []byte {
	for steps := 5; steps > 0 && at < len(body); steps-- {
		r := readRun(body, at)
		if r.Rank > 0 {
			if next := readRun(body, at+1); next.Rank == r.Rank && r.Length+next.Length <= maxRankedRun {
				body[at] = rankedRun(r.Rank, r.Length+next.Length)
				body = append(body[:at+1], body[at+2:]...)
				continue
			}
		}
		at += r.Bytes
	}
	return body
}
