package bloom

import "math"

// preciseLog is the natural logarithm of a positive number, rounded to the nearest float as the
// C library's all but always is. math.Log can be one float off, as it is for 0.01, and the
// result is part of a filter's header.
func preciseLog(x float64) float64 {
	const ln2High = 0x1.62e42feep-1 // short enough that its product with an exponent is exact
	const ln2Low = math.Ln2 - ln2High
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}

	// ln m = 2 (s + s³/3 + s⁵/5 + …), where s = (m-1) / (m+1). Only s needs more than one float.
	divisor := m + 1
	s := (m - 1) / divisor
	sLow := (math.FMA(-s, divisor, m-1) - s*(m-(divisor-1))) / divisor
	series := 0.0
	for n := 25.0; n > 1; n -= 2 {
		series = (series + 1/n) * s * s
	}

	whole := float64(exponent) * ln2High
	high := whole + 2*s
	lost := 2*s - (high - whole)
	return high + (lost + 2*(sLow+s*series) + float64(exponent)*ln2Low)
}
