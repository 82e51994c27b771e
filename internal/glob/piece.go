package glob

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
)

// A piece is a part of a pattern that has no star.
type piece struct {
	pattern []byte
	length  int  // Its number of elements, and so of bytes that it matches.
	wild    bool // It has a ? or a set.
	fold    bool
}

// cutPiece returns the piece that pattern starts with. It stops early once the
// piece is longer than limit, so that a short text pays little for a long pattern.
func cutPiece(pattern []byte, limit int, fold bool) piece {
	at, length, wild := 0, 0, false
	for ; at < len(pattern) && pattern[at] != '*' && length <= limit; length++ {
		if pattern[at] == '?' || pattern[at] == '[' {
			at, wild = elementEnd(pattern, at), true
		} else {
			_, at = literal(pattern, at)
		}
	}
	return piece{pattern[:at], length, wild, fold}
}

// starts reports whether text starts with a match.
func (p *piece) starts(text []byte) bool {
	_, _, ok := matchStart(p.pattern, text, p.fold)
	return ok
}

// index returns the place of the first match in text, or -1. Trying each place
// in turn is fastest for real keys, but quadratic when many places nearly match.
// So once it has wasted about what a linear search takes to set up, one takes over.
func (p *piece) index(text []byte) int {
	const setupPerByte, allowancePerPlace = 256, 4
	first := p.pattern[0]
	canSkip := !p.fold && first != '?' && first != '[' && first != '\\'
	hasLinear := !p.wild || p.length <= MaxWildPiece
	work, budget := 0, setupPerByte*len(p.pattern)
	for at, last := 0, len(text)-p.length; at <= last; at++ {
		if canSkip && text[at] != first {
			skip := bytes.IndexByte(text[at:last+1], first)
			if skip < 0 {
				break
			}
			at += skip
		}
		used, _, ok := matchStart(p.pattern, text[at:], p.fold)
		if ok {
			return at
		}
		if work += used; hasLinear && work > budget+allowancePerPlace*at {
			if p.wild {
				return p.indexShiftAnd(text, at)
			}
			return p.indexRabinKarp(text, at)
		}
	}
	return -1
}

// indexShiftAnd searches text[from:] at every alignment at once. Bit i of the
// state is set while the last i+1 bytes read match the first i+1 elements.
func (p *piece) indexShiftAnd(text []byte, from int) int {
	var accepts [256][MaxWildPiece / 64]uint64 // For each byte, the elements that match it.
	for i, at := 0, 0; i < p.length; i, at = i+1, elementEnd(p.pattern, at) {
		for c := range accepts {
			if _, ok := matchElement(p.pattern, at, byte(c), p.fold); ok {
				accepts[c][i/64] |= 1 << (i % 64)
			}
		}
	}
	var words [MaxWildPiece / 64]uint64
	last := p.length - 1
	state := words[:last/64+1]
	for at := from; at < len(text); at++ {
		accept, carry := &accepts[text[at]], uint64(1)
		for w, word := range state {
			state[w], carry = (word<<1|carry)&accept[w], word>>63
		}
		if state[last/64]>>(last%64)&1 == 1 {
			return at - last
		}
	}
	return -1
}

// indexRabinKarp searches text[from:] for a piece with no wildcard, by a rolling
// hash. Unlike that of bytes.Index its base is random, so that a client cannot
// make every place collide. The result does not depend on the base.
func (p *piece) indexRabinKarp(text []byte, from int) int {
	base := rand.Uint64N(modulus) //nolint:gosec // Only speed depends on it.
	want, power := uint64(0), uint64(1)
	for at := 0; at < len(p.pattern); {
		var c byte
		c, at = literal(p.pattern, at)
		want = multiplyAdd(want, base, uint64(lower(c, p.fold)))
		power = multiplyAdd(power, base, 0)
	}
	var hash uint64
	for end := from; end < len(text); end++ {
		hash = multiplyAdd(hash, base, uint64(lower(text[end], p.fold)))
		start := end + 1 - p.length
		if start > from {
			hash = multiplyAdd(modulus-power, uint64(lower(text[start-1], p.fold)), hash)
		}
		if start >= from && hash == want && p.starts(text[start:]) {
			return start
		}
	}
	return -1
}

const modulus = 1<<61 - 1 // A prime, modulo which 2^61 is 1.

// multiplyAdd returns (a×b + c) % modulus, for arguments no larger than modulus.
func multiplyAdd(a, b, c uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return (hi<<3 + lo>>61 + lo&modulus + c) % modulus
}
