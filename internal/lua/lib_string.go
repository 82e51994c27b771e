package lua

import (
	"slices"
	"strings"
)

func (m *Machine) stringLibrary() *Table {
	t := m.NewLibrary(map[string]GoFunction{
		"byte":    stringByte,
		"char":    stringChar,
		"dump":    stringDump,
		"find":    stringFind,
		"format":  stringFormat,
		"gmatch":  stringGmatch,
		"gsub":    stringGsub,
		"len":     func(m *Machine) int { return m.Return(NumberValue(float64(len(m.CheckString(1))))) },
		"lower":   transform(func(b []byte) { flipCase(b, 'A') }),
		"match":   stringMatch,
		"rep":     stringRep,
		"reverse": transform(slices.Reverse[[]byte]),
		"sub":     stringSub,
		"upper":   transform(func(b []byte) { flipCase(b, 'a') }),
	})
	t.SetString("gfind", t.GetString("gmatch"))
	return t
}

// fromStart turns a position that counts from the end of s, if negative, into one from its start.
func fromStart(s string, position int) int {
	if position < 0 {
		return max(position+len(s)+1, 0)
	}
	return position
}

// between returns the bytes from position first to last, or as many of them as exist.
func between(s string, first, last int) string {
	first, last = max(fromStart(s, first), 1), min(fromStart(s, last), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

// part returns a piece of whole as a value. It shares the bytes, unless a small piece would then
// keep a large string alive.
func (m *Machine) part(whole, piece string) Value {
	if len(whole) > 1024 && len(piece) < len(whole)/2 {
		m.Charge(len(piece))
		piece = strings.Clone(piece)
	}
	return String(piece)
}

func stringSub(m *Machine) int {
	s := m.CheckString(1)
	return m.Return(m.part(s, between(s, m.CheckInteger(2), m.OptInteger(3, -1))))
}

func stringByte(m *Machine) int {
	s := m.CheckString(1)
	first := fromStart(s, m.OptInteger(2, 1))
	s = between(s, first, m.OptInteger(3, first))
	if !m.HasRoom(len(s)) {
		m.Errorf("stack overflow (string slice too long)")
	}
	m.Step(len(s))
	for i := range len(s) {
		m.Push(smallIntegers[s[i]])
	}
	return len(s)
}

func stringChar(m *Machine) int {
	chars := make([]byte, m.NArgs())
	for i := range chars {
		c := m.CheckInt(i + 1)
		if c < 0 || c > 255 {
			m.ArgError(i+1, "invalid value")
		}
		chars[i] = byte(c)
	}
	return m.Return(String(chars))
}

// stringDump always fails. Redis gives bytecode, but has no way to load it.
func stringDump(m *Machine) int {
	m.CheckFunction(1)
	m.Errorf("unable to dump given function")
	return 0
}

func stringRep(m *Machine) int {
	s, n := m.CheckString(1), max(m.CheckInt(2), 0)
	m.Charge(len(s) * n)
	return m.Return(String(strings.Repeat(s, n)))
}

// transform makes a function that returns a changed copy of a string.
func transform(change func([]byte)) GoFunction {
	return func(m *Machine) int {
		s := m.CheckString(1)
		m.Charge(2 * len(s))
		changed := []byte(s)
		change(changed)
		return m.Return(String(changed))
	}
}

// flipCase changes the 26 letters from first on. Other bytes stay, since they may not be UTF-8.
func flipCase(b []byte, first byte) {
	for i, c := range b {
		if c-first < 26 {
			b[i] ^= 0x20
		}
	}
}
