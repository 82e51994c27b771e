// Package latency keeps the three records of how long things take. It reads no clock itself.
//
//   - A [Histogram] has every call of one command, roughly.
//   - The [SlowLog] has the latest slow calls, with their arguments.
//   - [Events] has the worst delay of each second, by its cause.
package latency

import (
	"iter"
	"math"
	"math/bits"
	"time"
)

// A Histogram counts durations in buckets that widen as floating-point numbers do: each doubling
// has 32 of them. So it is right to within about 3%, and an hour takes 10 KB. The zero value is empty.
type Histogram struct {
	counts []int64 // up to the highest bucket that is in use
	total  int64
}

const precision = 5 // bits after the leading one

func bucketOf(d time.Duration) int {
	shift := max(bits.Len64(uint64(d))-1-precision, 0)
	return shift<<precision + int(d>>shift)
}

// highestIn returns the longest duration that falls in a bucket.
func highestIn(bucket int) time.Duration {
	shift := max(bucket>>precision-1, 0)
	return time.Duration(bucket-shift<<precision+1)<<shift - 1
}

// Add counts a duration, which must not be negative, n times.
func (h *Histogram) Add(d time.Duration, n int64) {
	bucket := bucketOf(d)
	if bucket >= len(h.counts) {
		h.counts = append(h.counts, make([]int64, bucket+1-len(h.counts))...)
	}
	h.counts[bucket] += n
	h.total += n
}

// Len returns the number of durations.
func (h *Histogram) Len() int64 { return h.total }

// Percentile returns a duration that so many percent of them do not exceed.
func (h *Histogram) Percentile(percent float64) time.Duration {
	left := max(int64(math.Round(percent/100*float64(h.total))), 1)
	for bucket, n := range h.counts {
		if left -= n; left <= 0 {
			return highestIn(bucket)
		}
	}
	return 0
}

// Doublings yields 1024 ns, 2048 ns and so on, each with the number of durations below it. It skips
// those that add none.
func (h *Histogram) Doublings() iter.Seq2[time.Duration, int64] {
	return func(yield func(time.Duration, int64) bool) {
		var below int64
		for bound, bucket := time.Duration(1024), 0; below < h.total; bound *= 2 {
			before := below
			for ; bucket < min(bucketOf(bound), len(h.counts)); bucket++ {
				below += h.counts[bucket]
			}
			if below > before && !yield(bound, below) {
				return
			}
		}
	}
}
