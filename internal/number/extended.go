package number

import (
	"math/big"
	"strconv"
)

// Extended is an x87 extended-precision number: a sign, a 64-bit mantissa and a
// 15-bit exponent, rounded to nearest with ties to even. Its 11 bits more than a
// float64 are why 0.1 + 0.2 prints as 0.3. The zero value is 0.
type Extended struct {
	// The magnitude is mantissa × 2^exponent. The mantissa's top bit is set,
	// except in zero and in subnormal numbers, whose exponent is minExponent.
	mantissa uint64
	exponent int32
	negative bool
}

const (
	minExponent = -16382 - 63
	maxExponent = 16383 - 63 // Anything above is infinite.

	decimals     = 17 // Printed after the point, before zeros are trimmed.
	decimalScale = 1e17
)

func (x Extended) infinite() bool { return x.exponent > maxExponent }

// Add returns x + y, and false in place of an infinity or NaN.
func (x Extended) Add(y Extended) (sum Extended, finite bool) {
	switch {
	case x.infinite() || y.infinite():
		return Extended{}, false
	case x.mantissa == 0:
		return y, true
	case y.mantissa == 0:
		return x, true
	}
	if x.exponent < y.exponent || x.exponent == y.exponent && x.mantissa < y.mantissa {
		x, y = y, x
	}
	// Line both up one bit below the top, which leaves room for a carry.
	large := uint128{hi: x.mantissa}.shiftRightSticky(1)
	small := uint128{hi: y.mantissa}.shiftRightSticky(1 + uint(x.exponent-y.exponent))
	if x.negative != y.negative {
		small = small.negate()
	}
	sum = round(large.add(small), int(x.exponent)-63)
	if sum.infinite() {
		return Extended{}, false
	}
	sum.negative = x.negative
	return sum, true
}

// round returns the Extended nearest to u × 2^exponent.
func round(u uint128, exponent int) Extended {
	if u == (uint128{}) {
		return Extended{}
	}
	u, shift := u.normalize()
	exponent += 64 - shift
	if exponent < minExponent {
		u = u.shiftRightSticky(uint(minExponent - exponent))
		exponent = minExponent
	}
	mantissa, carry := u.roundToHigh()
	if carry {
		mantissa = 1 << 63
		exponent++
	}
	return Extended{mantissa: mantissa, exponent: int32(min(exponent, maxExponent+1))}
}

// Append writes x as INCRBYFLOAT does: rounded to 17 decimals, with no exponent,
// trailing zeros or negative zero.
func (x Extended) Append(dst []byte) []byte {
	if x.exponent > 0 {
		return x.appendHuge(dst)
	}
	whole, fraction := x.split()
	if x.negative && whole|fraction != 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendUint(dst, whole, 10)
	if fraction == 0 {
		return dst
	}
	// A leading 1 keeps the fraction's leading zeros, then becomes the point.
	dst = strconv.AppendUint(dst, decimalScale+fraction, 10)
	dst[len(dst)-decimals-1] = '.'
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// split returns the whole part and first 17 decimals of a magnitude below 2^64.
func (x Extended) split() (whole, fraction uint64) {
	point := uint(-x.exponent) // How many of the mantissa's bits follow the point.
	// Branch rather than use min and max: Go 1.26 on amd64 miscompiles
	// min(point, 64) next to a shift by point.
	var scaled uint128
	if point < 64 {
		whole = x.mantissa >> point
		scaled = multiply(x.mantissa<<(64-point), decimalScale)
	} else {
		scaled = multiply(x.mantissa, decimalScale).shiftRightSticky(point - 64)
	}
	fraction, _ = scaled.roundToHigh()
	if fraction == decimalScale {
		return whole + 1, 0
	}
	return whole, fraction
}

// appendHuge writes a magnitude of 2^64 or more, which has no fraction.
func (x Extended) appendHuge(dst []byte) []byte {
	if x.negative {
		dst = append(dst, '-')
	}
	if x.infinite() {
		return append(dst, "inf"...)
	}
	n := new(big.Int).SetUint64(x.mantissa)
	return n.Lsh(n, uint(x.exponent)).Append(dst, 10)
}
