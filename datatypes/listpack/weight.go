package listpack

import "math/bits"

// A weight is the number of bytes that Redis's listpack would spend, which is more than this one
// does. Lists and streams keep count of it, so that the same settings end a node at the same place.

// EmptyWeight is the weight of a listpack with no elements.
const EmptyWeight = 7

// Weight returns the element's weight: a type, the value, and the size of those two.
func (e Element) Weight() int {
	if n, ok := e.Int(); ok {
		return IntWeight(n)
	}
	return textWeight(len(e.text))
}

func textWeight(size int) int {
	switch {
	case size < 1<<6:
		return 1 + size + 1
	case size < 1<<12:
		size += 2
	default:
		size += 5
	}
	return size + (bits.Len(uint(size))+6)/7
}

// IntWeight returns the weight of a number.
func IntWeight(n int64) int {
	if uint64(n) < 1<<7 {
		return 1 + 1
	}
	switch width := 1 + bits.Len64(uint64(n^n>>63)); {
	case width <= 13:
		return 2 + 1
	case width <= 32:
		return 1 + (width+7)/8 + 1
	}
	return 1 + 8 + 1
}
