// Package pack is the `struct` library of scripts, which converts between values and binary
// records. (Go reserves the name.) A format is a sequence of these:
//
//	< >       little-endian, which is the default, or big-endian from here on
//	!n        align each number to its size or to n, whichever is less; n is 8 if left out
//	b h l     a signed integer of 1, 2 or 8 bytes; B, H, and L or T are unsigned
//	in In     a signed or unsigned integer of n bytes, 4 if left out, at most 32
//	f d       a float of 4 or 8 bytes
//	x         a zero byte, which stands for no value
//	s         a string and a zero byte
//	cn        a string of n bytes, 1 if left out
//	c0        to pack, the whole string; to unpack, as many bytes as the value before says
//	space     nothing
//
// Sizes and byte order are those of Redis on a 64-bit Linux, on every system.
package pack

import (
	"math"
	"strings"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

type library struct {
	out    *serial.Output
	values *serial.Builder
}

// Open returns the library's table for m.
func Open(m *lua.Machine) *lua.Table {
	l := library{serial.NewOutput(m), serial.NewBuilder(m)}
	return m.NewLibrary(map[string]lua.GoFunction{"pack": l.pack, "unpack": l.unpack, "size": size})
}

// pack is struct.pack(format, ...).
func (l library) pack(m *lua.Machine) int {
	f, out, arg := formatArgument(m), l.out, 1
	defer out.Reset()
	m.Push(lua.Nil) // Redis calls a missing value nil here, not "no value".
	for f.more() {
		fd := f.next()
		out.Expect(0)
		out.Bytes = append(out.Bytes, make([]byte, f.gap(fd, out.Len()))...)
		switch fd.kind {
		case signed, unsigned, float:
			arg++
			out.Bytes = f.appendNumber(out.Bytes, fd, m.CheckNumber(arg))
		case chars, terminated:
			arg++
			s := m.CheckString(arg)
			if len(s) < fd.size {
				m.ArgError(arg+1, "string too short") // Redis counts one too far.
			}
			if fd.size > 0 {
				s = s[:fd.size]
			}
			out.Expect(len(s))
			out.Bytes = append(out.Bytes, s...)
		case unknown:
			f.refuse(fd)
		}
		if fd.kind == padding || fd.kind == terminated {
			out.Bytes = append(out.Bytes, 0)
		}
	}
	return m.Return(out.Finish())
}

func (f *format) appendNumber(dst []byte, fd field, n float64) []byte {
	var word uint64
	switch {
	case fd.kind == float && fd.size == 4:
		word = uint64(math.Float32bits(float32(n)))
	case fd.kind == float:
		word = math.Float64bits(n)
	case n >= 1<<64: // Every such integer is written as 0.
	case n >= 1<<63:
		word = uint64(n)
	default:
		word = uint64(lua.Truncate(n))
	}
	for i := range fd.size {
		if shift := f.shift(fd, i); shift >= 64 && fd.kind == signed && n <= -1 {
			dst = append(dst, 0xff)
		} else {
			dst = append(dst, byte(word>>shift))
		}
	}
	return dst
}

// unpack is struct.unpack(format, data [, position]). Its last result is the position after what
// it read.
func (l library) unpack(m *lua.Machine) int {
	f, data, at := formatArgument(m), m.CheckString(2), m.OptInteger(3, 1)-1
	if at == -1 {
		m.ArgError(3, "offset must be 1 or greater")
	}
	defer l.values.Reset()
	take := func(n int) string {
		if at < 0 || n < 0 || n > len(data)-at {
			m.ArgError(2, "data string too short")
		}
		at += n
		return data[at-n : at]
	}
	for f.more() {
		fd := f.next()
		take(f.gap(fd, at))
		raw := take(fd.size)
		if !m.HasRoom(l.values.Mark() + 2) {
			m.Errorf("stack overflow (too many results)")
		}
		switch {
		case fd.kind == signed || fd.kind == unsigned || fd.kind == float:
			l.values.Push(lua.NumberValue(f.number(fd, raw)))
		case fd.kind == chars && fd.size > 0:
			l.values.Push(l.values.String(raw))
		case fd.kind == chars:
			slot, n := l.previousSize(m)
			*slot = l.values.String(take(n))
		case fd.kind == terminated:
			n := strings.IndexByte(data[at:], 0)
			if n < 0 {
				m.Errorf("unfinished string in data")
			}
			l.values.Push(l.values.String(take(n + 1)[:n]))
		case fd.kind == unknown:
			f.refuse(fd)
		}
	}
	l.values.Push(lua.NumberValue(float64(at + 1)))
	for _, v := range l.values.Since(0) {
		m.Push(v)
	}
	return l.values.Mark()
}

// previousSize returns the last value unpacked, as the size of a "c0" that takes its place.
func (l library) previousSize(m *lua.Machine) (slot *lua.Value, size int) {
	if values := l.values.Since(0); len(values) > 0 {
		slot = &values[len(values)-1]
		if n, ok := lua.ToNumber(*slot); ok {
			return slot, int(lua.Truncate(n))
		}
	}
	m.Errorf("format 'c0' needs a previous size")
	return nil, 0
}

// number reads a numeric field. Of a wider integer, only the low 64 bits count.
func (f *format) number(fd field, raw string) float64 {
	var word uint64
	for i := range len(raw) {
		word |= uint64(raw[i]) << f.shift(fd, i)
	}
	switch {
	case fd.kind == unsigned:
		return float64(word)
	case fd.kind == signed:
		spare := max(64-8*fd.size, 0)
		return float64(int64(word) << spare >> spare)
	case fd.size == 4:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

// size is struct.size(format).
func size(m *lua.Machine) int {
	f, total := formatArgument(m), 0
	for f.more() {
		fd := f.next()
		switch {
		case fd.kind == terminated:
			m.ArgError(1, "option 's' has no fixed size")
		case fd.kind == chars && fd.size == 0:
			m.ArgError(1, "option 'c0' has no fixed size")
		case fd.kind == unknown && !isAlphanumeric(fd.letter): // Here alone, Redis skips those.
			f.refuse(fd)
		}
		total += f.gap(fd, total) + fd.size
	}
	return m.Return(lua.NumberValue(float64(total)))
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }
