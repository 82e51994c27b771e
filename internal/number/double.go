package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// ParseDouble reads a score or a coordinate: a decimal or hexadecimal float in C's syntax, or an
// infinity. It refuses NaN, spaces, and numbers that would become infinite or zero.
func ParseDouble(b []byte) (float64, bool) {
	if f, ok := parseShortDecimal(b); ok {
		return f, true
	}
	f, inRange, ok := parseDouble(b)
	return f, ok && inRange
}

// parseShortDecimal reads what most scores are: a whole number, or digits with a point that are
// few enough to be exact as a double. So is their power of ten, so only the quotient is rounded.
func parseShortDecimal(b []byte) (f float64, ok bool) {
	negative, b := cutSign(b)
	if len(b) == 0 || len(b) > maxIntDigits || b[0] == '.' {
		return 0, false
	}
	digits, point := uint64(0), 0
	for i, c := range b {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + uint64(c-'0')
		case c == '.' && point == 0:
			point = i
		default:
			return 0, false
		}
	}
	if f = float64(digits); point > 0 {
		f /= math.Pow10(len(b) - 1 - point)
	}
	if negative {
		f = -f
	}
	return f, point == 0 || digits < 1<<53
}

// ParseBound reads one end of a range of scores, where Redis is as lenient as C's strtod: spaces
// may lead, a zero byte ends the text, no text is zero, and a number may become infinite or zero.
func ParseBound(b []byte) (float64, bool) {
	if n, ok := ParseInt(b); ok {
		return float64(n), true
	}
	if b, _, _ = bytes.Cut(b, []byte{0}); len(b) == 0 {
		return 0, true
	}
	f, _, ok := parseDouble(bytes.TrimLeft(b, " \t\n\v\f\r"))
	return f, ok
}

// parseDouble bridges C's syntax and Go's, which allows underscores and demands an exponent
// after hexadecimal digits.
func parseDouble(b []byte) (f float64, inRange, ok bool) {
	var n numeral
	_, unsigned := cutSign(b)
	if !n.scan(unsigned) {
		f, err := strconv.ParseFloat(string(b), 64)
		return f, true, err == nil && unsigned[0]|0x20 == 'i' // inf or infinity
	}
	exponent := ""
	if n.base == 16 && !bytes.ContainsAny(b, "pP") {
		exponent = "p0"
	}
	f, err := strconv.ParseFloat(string(b)+exponent, 64)
	underflow := f == 0 && n.digits != uint128{}
	return f, err == nil && !underflow, err == nil || errors.Is(err, strconv.ErrRange)
}

// maxWholeDouble is the largest magnitude up to which Redis writes every digit of a whole number.
const maxWholeDouble = 1 << 62

// AppendDouble writes f as Redis does, in digits that read back the same. They come from Loitsch's
// Grisu2 and not from strconv, because for one double in 500 Redis's are not the shortest or the
// nearest, and clients compare scores as text.
func AppendDouble(dst []byte, f float64) []byte {
	if math.Signbit(f) && !math.IsNaN(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case f <= maxWholeDouble && f == float64(int64(f)):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsInf(f, 0):
		return append(dst, "inf"...)
	case math.IsNaN(f):
		return append(dst, "nan"...)
	}

	var room [20]byte
	n, zeros := grisu2(f)
	digits := strconv.AppendUint(room[:0], n, 10)
	// A number is written out in full if that takes up to 7 added zeros or 6 decimal places, or if
	// it is from 0.001 to under 10,000.
	switch point := len(digits) + zeros; {
	case zeros >= 0 && zeros <= 7:
		return append(append(dst, digits...), "0000000"[:zeros]...)
	case zeros < 0 && zeros >= -6 || zeros < 0 && point >= -2 && point <= 4:
		if point <= 0 {
			return append(append(dst, "0.00000"[:2-point]...), digits...)
		}
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	default:
		if dst = append(dst, digits[0]); len(digits) > 1 {
			dst = append(append(dst, '.'), digits[1:]...)
		}
		if dst = append(dst, 'e'); point > 0 {
			dst = append(dst, '+')
		}
		return strconv.AppendInt(dst, int64(point-1), 10)
	}
}
