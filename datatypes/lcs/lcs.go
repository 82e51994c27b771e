// Package lcs finds the longest common subsequence of two strings.
//
// The textbook method fills a table in which L(i, j) is the answer's length for
// a[:i] and b[:j], then walks back from the far corner. But a cell exceeds its
// neighbour by only 0 or 1, so a row can be kept as one bit a cell:
//
//	L       0 1 1 2 2 2 3
//	flat      0 1 0 1 1 0     1 where L does not rise
//
// Moving to the next row, each rise comes forward to the first matching byte in
// the flat run before it. That is how a carry ripples through an addition, so one
// addition computes 64 cells (the bit-vector method of Crochemore, Iliopoulos,
// Pinzon and Reid). Length keeps no table, and Find one bit a cell where Redis
// keeps 32.
package lcs

import (
	"math"
	"math/bits"
)

const wordBits = 64

// A Match is a run of the subsequence that is unbroken in both strings. Its ends
// are inclusive.
type Match struct{ AStart, AEnd, BStart, BEnd int }

// Length returns the length of the longest common subsequence of a and b.
func Length(a, b []byte) int { return sweep(a, b, nil) }

// Find returns a longest common subsequence of a and b, and its runs from last to
// first. Among several it chooses as Redis does. It takes len(a)×len(b)/8 bytes.
func Find(a, b []byte) (common []byte, matches []Match) {
	t := newTable(len(a), len(b))
	left := sweep(a, b, &t)
	common = make([]byte, left)
	for i, j := len(a)-1, len(b)-1; left > 0; {
		switch {
		case a[i] == b[j]:
			left--
			common[left] = a[i]
			if last := len(matches) - 1; last >= 0 && matches[last].AStart == i+1 && matches[last].BStart == j+1 {
				matches[last].AStart, matches[last].BStart = i, j
			} else {
				matches = append(matches, Match{i, i, j, j})
			}
			i, j = i-1, j-1
		case t.needsB(i, j):
			i--
		default:
			j--
		}
	}
	return common, matches
}

// A table has a bit for each cell, set where L rises in the direction of b. Its
// words run along the longer string, so that few bits are wasted.
type table struct {
	words  []uint64 // Strip after strip, each with a word for each byte of the shorter string.
	height int      // The length of the shorter string.
	alongA bool
}

func newTable(lenA, lenB int) table {
	strips, height := (max(lenA, lenB)+wordBits-1)/wordBits, min(lenA, lenB)
	return table{make([]uint64, strips*height), height, lenA > lenB}
}

// needsB reports whether the answer for a[:i+1] and b[:j+1] is shorter without b[j].
func (t *table) needsB(i, j int) bool {
	if t.alongA {
		i, j = j, i
	}
	return t.words[j/wordBits*t.height+i]>>(j%wordBits)&1 == 1
}

// sweep returns the subsequence's length, and fills t unless it is nil. It works
// down one strip of 64 columns at a time, so that a row is a register and all
// that passes between strips is a carry for each row.
func sweep(a, b []byte, t *table) (length int) {
	short, long := a, b
	if len(a) > len(b) {
		short, long = b, a
	}
	carries := make([]uint8, len(short))
	var columnsOf [256]uint64 // For each byte, where the strip has it.
	for start := 0; start < len(long) && len(short) > 0; start += wordBits {
		strip := long[start:min(start+wordBits, len(long))]
		for column, c := range strip {
			columnsOf[c] |= 1 << column
		}
		flat := uint64(math.MaxUint64)
		for row, c := range short {
			matched := flat & columnsOf[c]
			sum, carry := bits.Add64(flat, matched, uint64(carries[row]))
			carried := matched | flat&^sum // The columns that carried: there L rose since the row before.
			flat, carries[row] = sum|flat&^matched, uint8(carry)
			if t != nil {
				rises := ^flat
				if t.alongA {
					rises = carried
				}
				t.words[start/wordBits*t.height+row] = rises
			}
		}
		length += bits.OnesCount64(^flat)
		for _, c := range strip {
			columnsOf[c] = 0
		}
	}
	return length
}
