// Package number reads and writes numbers in the syntax that Redis uses.
//
// Integers have one spelling each, so a string stored as an integer reads back
// byte for byte. INCRBYFLOAT computes in C's long double, which Go lacks:
// [Extended] is that type in software, with the same results on every processor.
package number

import (
	"encoding/binary"
	"math"
)

// maxIntDigits is the length of the largest int64. So few digits cannot overflow a uint64.
const maxIntDigits = 19

// ParseInt reads a 64-bit integer in canonical decimal: no plus sign, space,
// leading zero or "-0".
func ParseInt(b []byte) (int64, bool) {
	negative := len(b) > 0 && b[0] == '-'
	if negative {
		b = b[1:]
	}
	if len(b) == 0 || len(b) > maxIntDigits || len(b) >= 8 && !eightDigits(b) {
		return 0, false
	}
	if b[0] == '0' {
		return 0, len(b) == 1 && !negative
	}
	var n uint64
	for _, c := range b {
		digit := c - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	switch {
	case negative && n <= -math.MinInt64:
		return int64(-n), true
	case n <= math.MaxInt64:
		return int64(n), true
	}
	return 0, false
}

// eightDigits reports whether b starts with eight digits. Every stored string is tried as a number,
// and with hexadecimal IDs the processor could not guess where a loop would stop.
func eightDigits(b []byte) bool {
	const each = 0x0101010101010101
	values := binary.LittleEndian.Uint64(b) ^ '0'*each
	return (values|(values+6*each))&(0xf0*each) == 0
}
