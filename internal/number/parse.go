package number

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"math/bits"
)

const (
	// maxFloatLength is the longest text that Redis takes as a float.
	maxFloatLength = 5119
	// maxWrittenExponent is so far out of range that no digits bring a number back.
	maxWrittenExponent = 100_000
	// maxDecimalRange is a power of ten beyond both ends of Extended's range.
	maxDecimalRange = 5000
	// maxPowerOfFive is the largest n for which 5^n fits in a word.
	maxPowerOfFive = 27
)

// ParseExtended reads a decimal or hexadecimal float in C's syntax, or an
// infinity. Like Redis, it refuses NaN, spaces, more than 5,119 bytes, and
// numbers so large or small that they would become infinite or zero.
func ParseExtended(b []byte) (Extended, bool) {
	if len(b) > maxFloatLength {
		return Extended{}, false
	}
	negative, b := cutSign(b)
	var n numeral
	if !n.scan(b) {
		if bytes.EqualFold(b, []byte("inf")) || bytes.EqualFold(b, []byte("infinity")) {
			return Extended{mantissa: 1 << 63, exponent: maxExponent + 1, negative: negative}, true
		}
		return Extended{}, false
	}
	if n.digits == (uint128{}) {
		return Extended{}, true
	}
	x, ok := n.convertShort()
	if !ok {
		x = n.convertLong()
	}
	if x.mantissa == 0 || x.infinite() {
		return Extended{}, false
	}
	x.negative = negative
	return x, true
}

// A numeral is a float as written. Its value is its digits, read as a whole
// number, times 10^exponent, or times 2^exponent if the base is 16.
type numeral struct {
	text     []byte // The digits, with the point if there is one.
	base     uint64
	digits   uint128
	tooLong  bool // The digits field holds only the first of them.
	exponent int
}

// scan fills n from an unsigned float and reports whether all of b was one.
func (n *numeral) scan(b []byte) bool {
	base, marker, exponentPerDigit := uint64(10), byte('e'), 1
	if len(b) > 2 && b[0] == '0' && b[1]|0x20 == 'x' {
		base, marker, exponentPerDigit = 16, 'p', 4
		b = b[2:]
	}
	var digits uint128
	point, end := -1, 0
	for ; end < len(b); end++ {
		if b[end] == '.' && point < 0 {
			point = end
			continue
		}
		digit := digitValue(b[end])
		if digit >= base {
			break
		}
		if digits.hi < 1<<60 {
			digits = digits.pushDigit(base, digit)
		} else {
			n.tooLong = true
		}
	}
	if end == 0 || end == 1 && point == 0 {
		return false
	}
	n.text, n.base, n.digits = b[:end], base, digits
	if point >= 0 {
		n.exponent = (point + 1 - end) * exponentPerDigit
	}
	if end == len(b) {
		return true
	}
	exponent, ok := parseExponent(b[end+1:])
	n.exponent += exponent
	return ok && b[end]|0x20 == marker
}

// digitValue returns the value of a hexadecimal digit, or 16 for any other byte.
func digitValue(c byte) uint64 {
	if c-'0' < 10 {
		return uint64(c - '0')
	}
	if letter := (c | 0x20) - 'a'; letter < 6 {
		return uint64(letter) + 10
	}
	return 16
}

func cutSign(b []byte) (negative bool, rest []byte) {
	if len(b) > 0 && (b[0] == '-' || b[0] == '+') {
		return b[0] == '-', b[1:]
	}
	return false, b
}

func parseExponent(b []byte) (exponent int, ok bool) {
	negative, b := cutSign(b)
	for _, c := range b {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), maxWrittenExponent)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(b) > 0
}

// convertShort converts in machine words where they are enough to be exact. That
// covers what people type, and what Append writes for magnitudes up to 10^20.
// As 10^n is 5^n × 2^n, only the power of five takes any arithmetic.
func (n *numeral) convertShort() (Extended, bool) {
	switch {
	case n.tooLong:
		return Extended{}, false
	case n.base == 16 || n.exponent == 0:
		return round(n.digits, n.exponent), true
	case n.exponent < 0 && n.exponent >= -maxPowerOfFive:
		quotient, exponent := divide(n.digits, powerOfFive(-n.exponent))
		return round(quotient, exponent+n.exponent), true
	case n.exponent > 0 && n.exponent <= maxPowerOfFive && n.digits.hi == 0:
		return round(multiply(n.digits.lo, powerOfFive(n.exponent)), n.exponent), true
	}
	return Extended{}, false
}

func powerOfFive(n int) uint64 {
	power := uint64(1)
	for square := uint64(5); n > 0; n, square = n>>1, square*square {
		if n&1 == 1 {
			power *= square
		}
	}
	return power
}

// divide returns u / divisor as quotient × 2^exponent, to at least 127 bits.
func divide(u uint128, divisor uint64) (quotient uint128, exponent int) {
	u, up := u.normalize()
	down := bits.LeadingZeros64(divisor)
	divisor <<= down
	// Div64 needs a high word below the divisor, so u enters one bit lower.
	hi, remainder := bits.Div64(u.hi>>1, u.hi<<63|u.lo>>1, divisor)
	lo, remainder := bits.Div64(remainder, u.lo<<63, divisor)
	return uint128{hi, lo | sticky(remainder)}, down - up - 63
}

// convertLong converts any numeral, by exact division of big integers.
func (n *numeral) convertLong() Extended {
	text := bytes.TrimLeft(bytes.ReplaceAll(n.text, []byte("."), nil), "0")
	if magnitude := len(text) + n.exponent; n.base == 10 && max(magnitude, -magnitude) > maxDecimalRange {
		return Extended{}
	}
	numerator, _ := new(big.Int).SetString(string(text), int(n.base))
	denominator := big.NewInt(1)
	if n.base == 10 {
		power := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(max(n.exponent, -n.exponent))), nil)
		if n.exponent < 0 {
			denominator = power
		} else {
			numerator.Mul(numerator, power)
		}
	}
	// Scale the fraction so that its quotient has 127 or 128 bits.
	shift := 127 - numerator.BitLen() + denominator.BitLen()
	numerator.Lsh(numerator, uint(max(shift, 0)))
	denominator.Lsh(denominator, uint(max(-shift, 0)))
	quotient, remainder := new(big.Int).QuoRem(numerator, denominator, new(big.Int))
	words := quotient.FillBytes(make([]byte, 16))
	u := uint128{binary.BigEndian.Uint64(words), binary.BigEndian.Uint64(words[8:])}
	u.lo |= uint64(remainder.Sign())
	return round(u, n.exponent-shift)
}
