package bitmap

import (
	"bytes"
	"cmp"
	"slices"

	"miniredisd/internal/cpu"
)

// An Op is a way to combine strings bit by bit.
type Op uint8

// The operations. Not takes one source, and the others any number.
const (
	And Op = iota
	Or
	Xor
	Not
)

// stripe is how much of the result is finished at a time. It stays in the fastest cache while
// each source passes over it, so memory is written once however many sources there are.
const stripe = 8 << 10

var allOnes = bytes.Repeat([]byte{0xff}, stripe)

// Combine fills dst, which must be as long as the longest source and overlap none. It reorders
// the sources.
func (op Op) Combine(dst []byte, sources [][]byte) {
	slices.SortFunc(sources, func(a, b []byte) int { return len(b) - len(a) })
	if op == And {
		shortest := len(sources[len(sources)-1])
		clear(dst[shortest:])
		dst = dst[:shortest]
	}
	for at := 0; at < len(dst); {
		// A source that has run out is all zeros, which change nothing in Or and Xor.
		for len(sources[len(sources)-1]) <= at {
			sources = sources[:len(sources)-1]
		}
		length := cmp.Or(cpu.ToLine(dst[at:]), stripe) // One short stripe aligns the others.
		end := min(at+length, len(sources[len(sources)-1]))
		op.combineStripe(dst[at:end], sources, at)
		at = end
	}
}

func (op Op) combineStripe(dst []byte, sources [][]byte, at int) {
	soFar := sources[0][at:]
	if op == Not {
		cpu.Xor(dst, soFar, allOnes)
	} else if len(sources) == 1 {
		copy(dst, soFar)
	}
	for _, source := range sources[1:] {
		switch op {
		case And:
			cpu.And(dst, soFar, source[at:])
		case Or:
			cpu.Or(dst, soFar, source[at:])
		default:
			cpu.Xor(dst, soFar, source[at:])
		}
		soFar = dst
	}
}
