package number

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// A power is 10^decimal, rounded to fraction × 2^binary.
type power struct {
	fraction        uint64
	binary, decimal int
}

// powers are every eighth power of ten that a double can need. They never change.
var powers = func() (table [87]power) {
	for i := range table {
		decimal := 8*i - 348
		f, _, _ := big.ParseFloat("1e"+strconv.Itoa(decimal), 10, 64, big.ToNearestEven)
		binary := f.MantExp(nil) - 64
		fraction, _ := f.SetMantExp(f, -binary).Uint64()
		table[i] = power{fraction, binary, decimal}
	}
	return table
}()

func (p *power) scale(n uint64) uint64 {
	high, low := bits.Mul64(n, p.fraction)
	return high + low>>63
}

// grisu2 returns a positive, finite f as n × 10^exponent. It scales the ends of the range of
// numbers that read back as f into fixed point, and takes digits of the upper end until what is
// left of it is less than the width of the range.
func grisu2(f float64) (n uint64, exponent int) {
	const implicit = 1 << 52
	fraction, binary := math.Float64bits(f)%implicit, int(math.Float64bits(f)/implicit)
	if binary > 0 {
		fraction += implicit
	}
	shift := bits.LeadingZeros64(fraction)
	binary = max(binary, 1) - 1075 - shift
	value, above, below := fraction<<shift, uint64(1)<<(shift-1), uint64(1)<<(shift-1)
	if fraction == implicit {
		below /= 2 // Doubles are twice as dense under a power of two.
	}

	// Take the first power that leaves at most 60 bits after the point. Each adds 26 or 27 bits.
	i := (1096 - binary) * 100 / 2658
	for -(binary + powers[i].binary + 64) > 60 {
		i++
	}
	p := &powers[i]
	point := -(binary + p.binary + 64)
	upper := p.scale(value+above) - 1 // Each end moves in by as much as scaling can be out.
	width, excess := upper-(p.scale(value-below)+1), upper-p.scale(value)

	// The digits so far are n, in steps of unit, and rest is what they leave of upper.
	unit := uint64(1) << point
	n, rest, exponent := upper>>point, upper&(unit-1), -p.decimal
	for n > 0 && unit <= upper/10 && n%10*unit+rest <= width {
		n, rest, unit, exponent = n/10, n%10*unit+rest, unit*10, exponent+1
	}
	for more := rest > width; more; more = rest >= width {
		rest, width, excess, exponent = rest*10, width*10, excess*10, exponent-1
		n, rest = n*10+rest>>point, rest&(unit-1)
	}
	// Step down towards f for as long as that gets nearer and stays in the range.
	for rest < excess && width-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		n, rest = n-1, rest+unit
	}
	return n, exponent
}
