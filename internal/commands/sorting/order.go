package sorting

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
)

// compare orders two rows. Those that tie stay in the collection's order, whichever the direction.
func (s *sorter) compare(a, b row) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	order := bytes.Compare(s.text[a.tieStart:a.tieEnd], s.text[b.tieStart:b.tieEnd])
	if s.descending {
		order = -order
	}
	return cmp.Or(order, a.start-b.start, a.end-b.end)
}

// order puts the rows that belong between two positions there, in order.
//
// It is a radix sort: it deals the rows into piles by rank, and then orders only the piles that
// reach into those positions. Ranks in a pile differ in 8 bits fewer, so it goes at most 8 deep.
func order(rows []row, from, to int, compare func(a, b row) int) {
	const fewRows = 24
	if max(from, 0) >= min(to, len(rows)) {
		return
	}
	lowest, highest := rows[0].rank, rows[0].rank
	for i := range rows {
		lowest, highest = min(lowest, rows[i].rank), max(highest, rows[i].rank)
	}
	if len(rows) <= fewRows || lowest == highest {
		slices.SortFunc(rows, compare)
		return
	}
	start := 0
	for _, end := range deal(rows, lowest, max(bits.Len64(highest-lowest)-8, 0)) {
		order(rows[start:end], from-start, to-start, compare)
		start = end
	}
}

// deal groups rows in place by 8 bits of their distance from a rank, and returns where each
// pile ends.
func deal(rows []row, lowest uint64, shift int) (ends [256]int) {
	pileOf := func(r *row) uint8 { return uint8((r.rank - lowest) >> shift) }
	for i := range rows {
		ends[pileOf(&rows[i])]++
	}
	var next [256]int // each pile's first place that is not known to be right
	for pile := 1; pile < len(ends); pile++ {
		next[pile] = ends[pile-1]
		ends[pile] += ends[pile-1]
	}
	for pile, end := range ends {
		for next[pile] < end {
			r := &rows[next[pile]]
			home := &next[pileOf(r)]
			*r, rows[*home] = rows[*home], *r
			*home++
		}
	}
	return ends
}
