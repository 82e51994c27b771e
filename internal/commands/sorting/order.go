package sorting

import (
	"bytes"
	"cmp"
	"slices"
)

// compare orders two rows. Those that tie stay in the collection's order, whichever the direction.
func (s *sorter) compare(a, b row) int {
	order := cmp.Compare(a.rank, b.rank)
	if order == 0 {
		order = bytes.Compare(s.text[a.tieStart:a.tieEnd], s.text[b.tieStart:b.tieEnd])
	}
	switch {
	case order == 0:
		return cmp.Or(a.start-b.start, a.end-b.end)
	case s.descending:
		return -order
	}
	return order
}

// least returns the first k of some rows in order, and overwrites the others.
//
// It gathers candidates, and halves them whenever there are 2k. After the first time, most rows
// are turned away by one comparison, so a short page costs far less than sorting everything.
func least(rows []row, k int, compare func(a, b row) int) []row {
	if k == 0 {
		return nil
	}
	candidates, halved := rows[:0], false
	for _, r := range rows {
		if halved && compare(r, candidates[k-1]) >= 0 {
			continue
		}
		if candidates = append(candidates, r); len(candidates) == 2*k {
			slices.SortFunc(candidates, compare)
			candidates, halved = candidates[:k], true
		}
	}
	slices.SortFunc(candidates, compare)
	return candidates[:k]
}
