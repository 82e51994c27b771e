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
	if n, ok := ParseInt(b); ok {
		return float64(n), true
	}
	f, inRange, ok := parseDouble(b)
	return f, ok && inRange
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

// AppendDouble writes f with the fewest digits that read back the same, laid out as Redis does.
func AppendDouble(dst []byte, f float64) []byte {
	if math.Signbit(f) && !math.IsNaN(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case f <= maxWholeDouble && f == float64(int64(f)):
		return strconv.AppendInt(dst, int64(f), 10)
	case f >= 0.001 && f < 10_000: // These never have an exponent.
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	case math.IsInf(f, 0):
		return append(dst, "inf"...)
	case math.IsNaN(f):
		return append(dst, "nan"...)
	}

	var room [32]byte
	mantissa, written, _ := bytes.Cut(strconv.AppendFloat(room[:0], f, 'e', -1, 64), []byte("e"))
	exponent, _ := parseExponent(written)
	digits := max(len(mantissa)-len("."), 1)
	// A number is written out in full if that takes up to 6 decimal places or 7 added zeros.
	if zeros := exponent + 1 - digits; zeros >= -6 && zeros <= 7 {
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	dst = append(append(dst, mantissa...), 'e', written[0])
	return append(dst, bytes.TrimLeft(written[1:], "0")...)
}
