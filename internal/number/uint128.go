package number

import "math/bits"

// uint128 holds a result before it is rounded. Where bits were lost below it,
// its lowest bit is set ("sticky"), so that just over a half never looks like a tie.
type uint128 struct{ hi, lo uint64 }

func multiply(a, b uint64) uint128 {
	hi, lo := bits.Mul64(a, b)
	return uint128{hi, lo}
}

func (u uint128) add(v uint128) uint128 {
	lo, carry := bits.Add64(u.lo, v.lo, 0)
	return uint128{u.hi + v.hi + carry, lo}
}

func (u uint128) negate() uint128 {
	return uint128{^u.hi, ^u.lo}.add(uint128{lo: 1})
}

// pushDigit returns u × base + digit.
func (u uint128) pushDigit(base, digit uint64) uint128 {
	return multiply(u.lo, base).add(uint128{u.hi * base, digit})
}

// normalize shifts u left until its top bit is set, and says by how much.
func (u uint128) normalize() (uint128, int) {
	if u.hi == 0 {
		n := bits.LeadingZeros64(u.lo)
		return uint128{hi: u.lo << n}, 64 + n
	}
	n := bits.LeadingZeros64(u.hi)
	return uint128{u.hi<<n | u.lo>>(64-n), u.lo << n}, n
}

func (u uint128) shiftRightSticky(n uint) uint128 {
	switch {
	case n >= 128:
		return uint128{lo: sticky(u.hi | u.lo)}
	case n >= 64:
		return uint128{lo: u.hi>>(n-64) | sticky(u.hi<<(128-n)|u.lo)}
	}
	return uint128{u.hi >> n, u.hi<<(64-n) | u.lo>>n | sticky(u.lo<<(64-n))}
}

// roundToHigh returns u / 2^64, rounded to nearest with ties to even.
func (u uint128) roundToHigh() (hi uint64, carry bool) {
	const half = 1 << 63
	if u.lo > half || u.lo == half && u.hi&1 == 1 {
		return u.hi + 1, u.hi+1 == 0
	}
	return u.hi, false
}

func sticky(lost uint64) uint64 { return min(lost, 1) }
