// Package geo keeps places on Earth in a sorted set, and finds those inside a circle or a box.
//
// The map is cut into 2^26 by 2^26 cells, each at most 60 cm wide. A member's score is its
// cell's geohash: the bits of the column and the row, interleaved.
//
//	column  x25     x24    …  x0          52 bits, which a float64 holds exactly
//	row         y25     y24    …  y0
//
// Ascending scores therefore cross the map in nested Zs, and near places mostly have near scores:
//
//	 5   7 | 13  15
//	 4   6 | 12  14
//	-------+-------
//	 1   3 |  9  11
//	 0   2 |  8  10
//
// A search draws a window of cells around its shape, and walks the scores from the window's
// lowest to its highest. Wherever the walk has strayed outside, it leaps to the next score that
// is inside again. Redis instead reads nine squares, each at least as large as the radius. The
// window reads fewer members, above all for a thin box, and has no square to be wrong about.
//
// Scores and distances must not depend on the processor, and Go may fuse a*b+c into one rounding
// where it can. So here every product that is added to is wrapped in float64(), which forbids it.
package geo

import "math"

// The edges of the map, in degrees. Its latitudes are those of the square Web Mercator map.
const (
	maxLongitude = 180
	maxLatitude  = 85.05112878
)

const (
	axisBits  = 26
	axisCells = 1 << axisBits
)

// A Point is a place, in degrees.
type Point struct{ Longitude, Latitude float64 }

// Valid reports whether the point is on the map.
func (p Point) Valid() bool {
	return math.Abs(p.Longitude) <= maxLongitude && math.Abs(p.Latitude) <= maxLatitude
}

// A Hash names a cell. A point right on the eastern or northern edge of the map lies in a column
// or row of its own, number 2^26, so a Hash may have 54 bits.
type Hash uint64

// The bits of a Hash that hold the row and the column.
const (
	rowBits    Hash = 0x5555555555555555
	columnBits Hash = rowBits << 1
)

// Hash returns the cell of a valid point.
func (p Point) Hash() Hash { return p.hashOn(maxLatitude) }

func (p Point) hashOn(latitudes float64) Hash {
	return spread(cellOf(p.Longitude, maxLongitude))<<1 | spread(cellOf(p.Latitude, latitudes))
}

// HashOf returns the cell that a score names. ZADD can give a member any score, and one that is
// out of range wraps as it does in Redis on x86-64.
func HashOf(score float64) Hash {
	switch {
	case score < 1<<63:
		return Hash(int64(max(score, math.MinInt64)))
	case score < 1<<64:
		return Hash(score)
	default:
		return 0
	}
}

// Score returns the score that names the cell.
func (h Hash) Score() float64 { return float64(h) }

// Point returns the middle of the cell.
func (h Hash) Point() Point {
	return Point{middleOf(gather(h>>1), maxLongitude), middleOf(gather(h), maxLatitude)}
}

// Geohash returns the point in the standard text form, whose map reaches the poles. Ten
// characters hold 50 of the 52 bits, and like Redis's it ends in a zero for the eleventh.
func (p Point) Geohash() (text [11]byte) {
	const alphabet = "0123456789bcdefghjkmnpqrstuvwxyz"
	h := p.hashOn(90)
	for i := range 10 {
		text[i] = alphabet[h>>(2*axisBits-5*(i+1))&31]
	}
	text[10] = '0'
	return text
}

// cellOf returns the cell of an axis that runs from -edge to edge.
func cellOf(degrees, edge float64) uint32 { return uint32((degrees + edge) / (2 * edge) * axisCells) }

func middleOf(cell uint32, edge float64) float64 {
	cellSize := 2 * edge / axisCells
	from, to := float64(float64(cell)*cellSize)-edge, float64(float64(cell+1)*cellSize)-edge
	if middle := (from + to) / 2; middle < edge {
		return middle
	}
	return edge
}

// spread moves bit i to bit 2i, by moving halves apart, then quarters, and so on.
func spread(n uint32) Hash {
	h := Hash(n)
	h = (h | h<<16) & 0x0000ffff0000ffff
	h = (h | h<<8) & 0x00ff00ff00ff00ff
	h = (h | h<<4) & 0x0f0f0f0f0f0f0f0f
	h = (h | h<<2) & 0x3333333333333333
	return (h | h<<1) & rowBits
}

// gather undoes spread, and ignores the odd bits.
func gather(h Hash) uint32 {
	h &= rowBits
	h = (h | h>>1) & 0x3333333333333333
	h = (h | h>>2) & 0x0f0f0f0f0f0f0f0f
	h = (h | h>>4) & 0x00ff00ff00ff00ff
	h = (h | h>>8) & 0x0000ffff0000ffff
	return uint32(h | h>>16)
}
