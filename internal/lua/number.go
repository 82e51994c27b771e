package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// smallIntegers are boxed once, since putting a float64 in an interface allocates.
var smallIntegers = func() (boxed [1024]Value) {
	for i := range boxed {
		boxed[i] = Number(i)
	}
	return boxed
}()

// NumberValue returns f as a Value.
func NumberValue(f float64) Value {
	if i := int(f); uint(i) < uint(len(smallIntegers)) && math.Float64bits(float64(i)) == math.Float64bits(f) {
		return smallIntegers[i]
	}
	return Number(f)
}

// Truncate converts as a C cast to a 64-bit integer does on x86-64: what does not fit, NaN
// included, becomes the lowest integer. Go leaves that to the processor.
func Truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// FormatNumber spells f as tostring does, which is C's "%.14g".
func FormatNumber(f float64) string {
	var buffer [32]byte
	return string(AppendNumber(buffer[:0], f))
}

// AppendNumber appends what FormatNumber returns.
func AppendNumber(dst []byte, f float64) []byte { return AppendFloat(dst, f, 14) }

// AppendFloat appends f as C's "%.*g" does with a precision of digits, which is at least 1.
// What is not finite is "inf", "-inf", "nan" or "-nan".
func AppendFloat(dst []byte, f float64, digits int) []byte {
	if i := Truncate(f); digits >= 14 && float64(i) == f && i != 0 && -1e14 < i && i < 1e14 {
		return strconv.AppendInt(dst, i, 10)
	}
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 0):
		return append(dst, "inf"...)
	}
	return strconv.AppendFloat(dst, math.Abs(f), 'g', digits, 64)
}

// spaces are the bytes that C's isspace accepts.
const spaces = " \t\n\v\f\r"

// ParseNumber reads s as tonumber does: one number in the syntax of C's strtod (decimal,
// hexadecimal, "inf" or "nan"), with spaces around it if any. A zero byte ends the text.
func ParseNumber(s string) (float64, bool) {
	if f, ok := parseDigits(s); ok {
		return f, true
	}
	s = strings.Trim(beforeZero(s), spaces)
	s, negative := cutSign(s)
	f, ok := parseUnsigned(s)
	if negative {
		f = math.Copysign(f, -1)
	}
	return f, ok
}

// parseDigits reads the usual case, an integer short enough to be exact.
func parseDigits(s string) (float64, bool) {
	if len(s) == 0 || len(s) > 15 {
		return 0, false
	}
	var n int64
	for i := range len(s) {
		if !isDigit(s[i]) {
			return 0, false
		}
		n = n*10 + int64(s[i]-'0')
	}
	return float64(n), true
}

func parseUnsigned(s string) (float64, bool) {
	if len(s) >= 3 && strings.EqualFold(s[:3], "nan") {
		return math.NaN(), isNaNPayload(s[3:])
	}
	// Go takes a sign and underscores here, and C does not.
	if s == "" || s[0] == '+' || s[0] == '-' || strings.Contains(s, "_") {
		return 0, false
	}
	// C does without the exponent of a hexadecimal number, and Go does not.
	if hasHexPrefix(s) && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// isNaNPayload reports whether s may follow "nan": nothing, or a word in brackets.
func isNaNPayload(s string) bool {
	rest, opened := strings.CutPrefix(s, "(")
	for rest != "" && isWord(rest[0]) {
		rest = rest[1:]
	}
	return s == "" || opened && rest == ")"
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

func hasHexPrefix(s string) bool { return len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x' }

// beforeZero returns as much of s as C sees.
func beforeZero(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }
