package listpack

import (
	"math/bits"

	"miniredisd/datatypes"
	"miniredisd/internal/hashtable"
)

// Within reports whether no element's text is longer than a limit.
func Within(elements []Element, limit int64) bool {
	var room datatypes.Digits
	for _, e := range elements {
		if int64(len(e.text)) > limit || limit < int64(len(room)) && int64(len(e.Text(&room))) > limit {
			return false
		}
	}
	return true
}

// Distinct reports whether every stride-th element, starting with the first, differs from the
// others. It takes linear time, where a Find for each would not.
func Distinct(elements []Element, stride int, hasher *hashtable.Hasher) bool {
	const few = 6
	if len(elements) <= few*stride {
		for i := stride; i < len(elements); i += stride {
			for j := 0; j < i; j += stride {
				if elements[i].Equal(elements[j]) {
					return false
				}
			}
		}
		return true
	}

	var room [512]uint32
	var digits datatypes.Digits
	seen, size := room[:], 2<<bits.Len(uint(len(elements)/stride)) // an open table of indexes, plus one
	if size > len(room) {
		seen = make([]uint32, size)
	}
	for i := 0; i < len(elements); i += stride {
		at := int(hasher.Sum(elements[i].Text(&digits))) & (size - 1)
		for ; seen[at] != 0; at = (at + 1) & (size - 1) {
			if elements[i].Equal(elements[seen[at]-1]) {
				return false
			}
		}
		seen[at] = uint32(i + 1)
	}
	return true
}
