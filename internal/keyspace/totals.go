package keyspace

import (
	"math/bits"

	"miniredisd/object"
)

// deadlineTotals counts and sums deadlines, so that INFO's mean TTL is exact and costs no scan.
type deadlineTotals struct {
	count     int
	high, low uint64 // the sum, in 128 bits
}

func (t *deadlineTotals) change(from, to int64) {
	var carry uint64
	if from != object.NoDeadline {
		t.count--
		t.low, carry = bits.Sub64(t.low, uint64(from), 0)
		t.high -= carry
	}
	if to != object.NoDeadline {
		t.count++
		t.low, carry = bits.Add64(t.low, uint64(to), 0)
		t.high += carry
	}
}

func (t *deadlineTotals) mean() int64 {
	if t.count == 0 {
		return 0
	}
	mean, _ := bits.Div64(t.high, t.low, uint64(t.count))
	return int64(mean)
}
