package hll

import (
	"math"

	"miniredisd/internal/cpu"
)

// Registers are the registers at a byte each, the form in which they are merged and counted.
type Registers [Size]uint8

// Merge adds the elements of h. After an error the registers mean nothing.
func (r *Registers) Merge(h HLL) error {
	if h.Dense() {
		if cpu.MaxUnpack6(r[:], h.body()) > maxRank {
			return ErrDamaged
		}
		return nil
	}
	if !h.sound() {
		return ErrDamaged
	}
	for first, run := range h.runs {
		// Doing the first register even of a run of zeros saves a branch that is hard to predict.
		r[first] = uint8(max(uint(r[first]), uint(run.Rank)))
		if int(run.Rank)*(run.Length-1) > 0 {
			for i := first + 1; i < first+run.Length; i++ {
				r[i] = max(r[i], run.Rank)
			}
		}
	}
	return nil
}

// Count estimates the number of elements.
func (r *Registers) Count() int64 {
	ranks := histogram(cpu.Histogram(r[:]))
	return ranks.estimate()
}

// A histogram says how many registers have each rank.
type histogram [64]int

// estimate is the improved estimator of Otmar Ertl's "New cardinality estimation algorithms for
// HyperLogLog sketches" (2017). At heart it is the harmonic mean of 2^rank. Registers that are
// still empty, or as high as they can go, say less than the others, and sigma and tau correct
// for them.
//
// A conversion around a product keeps the compiler from fusing it with a sum, which would round
// differently on some processors.
func (h *histogram) estimate() int64 {
	const m, alpha = Size, 0.5 / math.Ln2
	sum := float64(m * tau(1-float64(h[maxRank])/m))
	for rank := maxRank - 1; rank > 0; rank-- {
		sum = float64((sum + float64(h[rank])) / 2)
	}
	sum += float64(m * sigma(float64(h[0])/m))
	if count := math.Round(alpha * m * m / sum); count < math.MaxInt64 {
		return int64(count)
	}
	return math.MaxInt64
}

// sigma is x plus the sum, for k from 1, of x^(2^k) * 2^(k-1).
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	sum := x
	for weight, last := 1.0, -1.0; sum != last; weight *= 2 {
		x *= x
		last, sum = sum, sum+float64(x*weight)
	}
	return sum
}

// tau is a third of: 1 - x less the sum, for k from 1, of (1 - x^(2^-k))^2 * 2^-k.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	sum := 1 - x
	for weight, last := 0.5, -1.0; sum != last; weight /= 2 {
		x = math.Sqrt(x)
		last, sum = sum, sum-float64((1-x)*(1-x)*weight)
	}
	return sum / 3
}
