package cpu

// These serve the HyperLogLog, and share their work with kernels as those of vector.go do.

// MaxUnpack6 raises each of values to the matching 6-bit number in packed, and returns the
// largest of those numbers. They go four to three bytes, from the low bit up, so the number of
// values must be a multiple of four.
func MaxUnpack6(values, packed []byte) (largest byte) {
	largest, done := maxUnpack6Vector(values, packed[:len(values)/4*3])
	return max(largest, maxUnpack6Plain(values[done:], packed[done/4*3:]))
}

func maxUnpack6Plain(values, packed []byte) (largest byte) {
	for ; len(values) >= 4; values, packed = values[4:], packed[3:] {
		group := uint(packed[0]) | uint(packed[1])<<8 | uint(packed[2])<<16
		for i := range 4 {
			n := group >> (6 * i) & 63
			values[i], largest = byte(max(uint(values[i]), n)), byte(max(uint(largest), n))
		}
	}
	return largest
}

// Pack6 writes values, each below 64, in the form that MaxUnpack6 reads.
func Pack6(packed, values []byte) {
	done := pack6Vector(packed[:len(values)/4*3], values)
	pack6Plain(packed[done/4*3:], values[done:])
}

func pack6Plain(packed, values []byte) {
	for ; len(values) >= 4; values, packed = values[4:], packed[3:] {
		packed[0] = values[0] | values[1]<<6
		packed[1] = values[1]>>2 | values[2]<<4
		packed[2] = values[2]>>4 | values[3]<<2
	}
}

// Histogram counts how many of the values are each number. They must all be below 64.
func Histogram(values []byte) (counts [64]int) {
	if done := histogramVector(&counts, values); done < len(values) {
		histogramPlain(&counts, values[done:])
	}
	return counts
}

func histogramPlain(counts *[64]int, values []byte) {
	// When values repeat, each increment of a single tally would wait for the one before it.
	var tallies [4][64]int
	for ; len(values) >= 4; values = values[4:] {
		tallies[0][values[0]%64]++
		tallies[1][values[1]%64]++
		tallies[2][values[2]%64]++
		tallies[3][values[3]%64]++
	}
	for _, n := range values {
		counts[n]++
	}
	for n := range counts {
		counts[n] += tallies[0][n] + tallies[1][n] + tallies[2][n] + tallies[3][n]
	}
}

// SkipRuns passes over whole blocks of the runs of a sparse HyperLogLog, as long as they cover at
// most so many registers. It is only a head start: without a kernel it skips nothing, and package
// hll has the same thing in Go.
//
// The low three bits of seconds say which bytes are the second of a two-byte run: the last two
// that were skipped, and the next. If the next is, covered includes the high byte of its length.
func SkipRuns(runs []byte, most int) (skipped, covered int, seconds uint64) {
	return skipRunsVector(runs, most)
}
