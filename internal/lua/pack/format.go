package pack

import (
	"math"
	"math/bits"
	"strings"

	"miniredisd/internal/lua"
)

type kind int

const (
	setting kind = iota // Changes how later fields are laid out, or is a space.
	unknown
	signed
	unsigned
	float
	padding
	chars      // Of a given size, or of any if that is 0.
	terminated // By a zero byte.
)

// field is one option of a format.
type field struct {
	kind   kind
	letter byte
	size   int
}

const (
	maxIntegerSize  = 32
	nativeAlignment = 8
)

// format reads a format string, and holds the settings that it has made so far.
type format struct {
	machine   *lua.Machine
	rest      string
	bigEndian bool
	alignment int
}

// formatArgument reads argument 1, which a zero byte ends.
func formatArgument(m *lua.Machine) format {
	text, _, _ := strings.Cut(m.CheckString(1), "\x00")
	return format{machine: m, rest: text, alignment: 1}
}

func (f *format) more() bool { return f.rest != "" }

func (f *format) next() field {
	f.machine.Step(1)
	letter := f.rest[0]
	f.rest = f.rest[1:]
	integer := unsigned
	if letter >= 'a' {
		integer = signed
	}
	switch letter {
	case 'b', 'B':
		return field{integer, letter, 1}
	case 'h', 'H':
		return field{integer, letter, 2}
	case 'l', 'L', 'T':
		return field{integer, letter, 8}
	case 'i', 'I':
		size := f.count(4)
		if size > maxIntegerSize {
			f.machine.Errorf("integral size %d is larger than limit of %d", size, maxIntegerSize)
		}
		return field{integer, letter, size}
	case 'f':
		return field{float, letter, 4}
	case 'd':
		return field{float, letter, 8}
	case 'x':
		return field{padding, letter, 1}
	case 'c':
		return field{chars, letter, f.count(1)}
	case 's':
		return field{terminated, letter, 0}
	case '<', '>':
		f.bigEndian = letter == '>'
	case '!':
		f.alignment = f.count(nativeAlignment)
		if bits.OnesCount(uint(f.alignment)) != 1 {
			f.machine.Errorf("alignment %d is not a power of 2", f.alignment)
		}
	case ' ':
	default:
		return field{unknown, letter, 0}
	}
	return field{setting, letter, 0}
}

// count reads the digits after a letter, if there are any.
func (f *format) count(fallback int) int {
	if !f.atDigit() {
		return fallback
	}
	n := 0
	for ; f.atDigit(); f.rest = f.rest[1:] {
		if n = n*10 + int(f.rest[0]-'0'); n > math.MaxInt32 {
			f.machine.Errorf("integral size overflow")
		}
	}
	return n
}

func (f *format) atDigit() bool { return f.more() && f.rest[0]-'0' < 10 }

// gap returns how many bytes go before a field that would otherwise start at offset. Masks make
// sense only for powers of two, but they also give the layout that Redis has for "!i3".
func (f *format) gap(fd field, offset int) int {
	if fd.size == 0 || fd.kind == chars {
		return 0
	}
	unit := min(fd.size, f.alignment)
	return (unit - offset&(unit-1)) & (unit - 1)
}

// shift returns the place in a number, in bits, of byte i of a field.
func (f *format) shift(fd field, i int) int {
	if f.bigEndian {
		return 8 * (fd.size - 1 - i)
	}
	return 8 * i
}

func (f *format) refuse(fd field) {
	f.machine.ArgError(1, "invalid format option '"+string([]byte{fd.letter})+"'")
}
