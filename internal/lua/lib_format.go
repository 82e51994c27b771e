package lua

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// directive is one conversion of string.format, such as %-5.2f. It means what it does in C.
type directive struct {
	flags     string
	width     int
	precision int // -1 if there is none.
	verb      byte
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func stringFormat(m *Machine) int {
	format, out, arg := m.CheckString(1), text{m: m}, 1
	for {
		plain, rest, found := strings.Cut(format, "%")
		if out.add(plain); !found {
			return m.Return(out.value())
		}
		m.Step(4)
		if format, found = strings.CutPrefix(rest, "%"); found {
			out.add("%")
			continue
		}
		if arg++; arg > m.NArgs() {
			m.ArgError(arg, "no value")
		}
		var d directive
		d, format = m.cutDirective(rest)
		m.convert(&out, d, arg)
	}
}

func (m *Machine) cutDirective(s string) (d directive, rest string) {
	rest = strings.TrimLeft(s, "-+ #0")
	if d.flags = s[:len(s)-len(rest)]; len(d.flags) > 5 {
		m.Errorf("invalid format (repeated flags)")
	}
	twoDigits := func() (n int) {
		for i := 0; i < 2 && rest != "" && isDigit(rest[0]); i++ {
			n, rest = 10*n+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	d.width, d.precision = twoDigits(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = twoDigits()
	}
	if rest != "" {
		d.verb, rest = rest[0], rest[1:]
	}
	if isDigit(d.verb) {
		m.Errorf("invalid format (width or precision too long)")
	}
	return d, rest
}

func (m *Machine) convert(out *text, d directive, arg int) {
	switch d.verb {
	case 'd', 'i':
		digits, negative := cutSign(strconv.FormatInt(Truncate(m.CheckNumber(arg)), 10))
		out.add(d.integer(d.sign(negative), digits))
	case 'u', 'o', 'x', 'X':
		out.add(d.unsigned(truncateUnsigned(m.CheckNumber(arg))))
	case 'e', 'E', 'f', 'g', 'G':
		out.add(d.float(m.CheckNumber(arg)))
	case 'c':
		code := int32(math.MinInt32)
		if f := m.CheckNumber(arg); math.Abs(f) < 1<<31 {
			code = int32(f)
		}
		out.add(beforeZero(d.pad("", string([]byte{byte(code)}), false)))
	case 's':
		s := m.CheckString(arg)
		if d.precision >= 0 {
			s = beforeZero(s[:min(d.precision, len(s))])
		} else if len(s) < 100 { // Lua copies longer strings itself, and gives C the others.
			s = beforeZero(s)
		}
		out.add(d.pad("", s, false))
	case 'q':
		addQuoted(out, m.CheckString(arg))
	default:
		m.Errorf("invalid option '%%%s' to 'format'", beforeZero(string([]byte{d.verb})))
	}
}

// truncateUnsigned converts as a C cast to an unsigned 64-bit integer does on x86-64.
func truncateUnsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-(1<<63))) ^ 1<<63
	}
	return uint64(Truncate(f))
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// pad fills the width. Zeros, if they are allowed and asked for, go after the prefix.
func (d directive) pad(prefix, body string, zerosAllowed bool) string {
	switch missing := d.width - len(prefix) - len(body); {
	case missing <= 0:
		return prefix + body
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zerosAllowed && d.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	default:
		return strings.Repeat(" ", missing) + prefix + body
	}
}

func (d directive) integer(prefix, digits string) string {
	if d.precision == 0 && digits == "0" {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if d.verb == 'o' && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d directive) unsigned(n uint64) string {
	switch d.verb {
	case 'u':
		return d.integer("", strconv.FormatUint(n, 10))
	case 'o':
		return d.integer("", strconv.FormatUint(n, 8))
	}
	prefix := ""
	if d.has('#') && n != 0 {
		prefix = "0x"
	}
	return d.inCase(d.integer(prefix, strconv.FormatUint(n, 16)))
}

func (d directive) inCase(s string) string {
	if d.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func (d directive) float(f float64) string {
	sign, size, verb, precision := d.sign(math.Signbit(f)), math.Abs(f), d.verb|0x20, d.precision
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return d.inCase(d.pad(sign, FormatNumber(size), false))
	}
	if precision < 0 {
		precision = 6
	}
	if verb == 'g' {
		precision = max(precision, 1)
	}
	digits := strconv.FormatFloat(size, verb, precision, 64)
	if d.has('#') { // Always a point, and %g keeps its trailing zeros.
		digits = fmt.Sprintf("%#.*"+string(verb), precision, size)
	}
	return d.inCase(d.pad(sign, digits, true))
}

// addQuoted adds s as source that would read back as s.
func addQuoted(out *text, s string) {
	out.add(`"`)
	for i := range len(s) {
		out.m.Step(1)
		switch s[i] {
		case '\r':
			out.add(`\r`)
		case 0:
			out.add(`\000`)
		case '"', '\\', '\n':
			out.add(`\`)
			fallthrough
		default:
			out.add(s[i : i+1])
		}
	}
	out.add(`"`)
}
