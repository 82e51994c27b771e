package geo

import (
	"math/bits"

	"miniredisd/datatypes/zset"
)

// A window is a rectangle of cells, named by its south-west and north-east corners. Those have
// its lowest and highest hashes, but not every hash between them is inside.
type window struct{ low, high Hash }

func newWindow(southWest, northEast Point) window {
	// An odd hash past 2^53 has the score of the even one before it, so take rows in such pairs.
	return window{southWest.Hash() &^ 1, northEast.Hash() | 1}
}

// walk visits the members in the window, in order, until visit returns false.
func (w window) walk(z zset.ZSet, visit func(member []byte, score float64) bool) {
	// A leap costs about as much as passing over this many members.
	const patience = 16

	for from, leap := w.low, true; leap; {
		span := z.ByScore(zset.ScoreBound{Score: from.Score()}, zset.ScoreBound{Score: w.high.Score()})
		strays := 0
		leap = false
		for member, score := range z.Range(span, false) {
			if h := HashOf(score); w.contains(h) {
				if strays = 0; !visit(member, score) {
					return
				}
			} else if strays++; strays == patience {
				from, leap = w.next(h), true
				break
			}
		}
	}
}

// contains needs no decoding, since spreading bits out keeps numbers in order.
func (w window) contains(h Hash) bool {
	return w.low&rowBits <= h&rowBits && h&rowBits <= w.high&rowBits &&
		w.low&columnBits <= h&columnBits && h&columnBits <= w.high&columnBits
}

// next returns the first hash in the window after one that lies between the corners but is not
// inside. This is Tropf and Herzog's BIGMIN: halve the window at the highest bit in which its
// corners differ, so that one half's hashes all come before the other's, until h is between them.
func (w window) next(h Hash) Hash {
	for {
		bit := Hash(1) << (bits.Len64(uint64(w.low^w.high)) - 1)
		below := (bit - 1) & rowBits // the lower bits of the same axis
		if bit&columnBits != 0 {
			below = (bit - 1) & columnBits
		}
		firstHigh, secondLow := w.high&^bit|below, w.low&^below|bit
		switch {
		case h < firstHigh:
			w.high = firstHigh
		case h > secondLow:
			w.low = secondLow
		default:
			return secondLow
		}
	}
}
