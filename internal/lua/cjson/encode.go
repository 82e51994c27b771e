package cjson

import (
	"fmt"
	"math"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

// The bytes that have an escape of one letter, and their letters.
const (
	escapedBytes  = "\"\\/\b\f\n\r\t"
	escapeLetters = `"\/bfnrt`
)

// escapes holds what is written for each byte that does not stand for itself.
var escapes = func() (table [256]string) {
	for c := range ' ' {
		table[c] = fmt.Sprintf(`\u%04x`, c)
	}
	table[0x7f] = `\u007f`
	for i, c := range escapedBytes {
		table[c] = `\` + escapeLetters[i:i+1]
	}
	return table
}()

// encode is cjson.encode(value).
func (l *library) encode(m *lua.Machine) int {
	checkOneArgument(m)
	defer l.out.Reset()
	l.writeValue(m.Arg(1), 0)
	text := l.out.Finish()
	if l.keepBuffer == off {
		l.out.Bytes = nil
	}
	return m.Return(text)
}

func (l *library) write(s string) { l.out.Bytes = append(l.out.Bytes, s...) }

func (l *library) refuse(v lua.Value, reason string) {
	l.machine.Errorf("Cannot serialise %s: %s", lua.TypeName(v), reason)
}

// writeValue writes v, which is inside depth tables.
func (l *library) writeValue(v lua.Value, depth int) {
	l.out.Expect(0)
	switch value := v.(type) {
	case lua.String:
		l.writeString(string(value))
	case lua.Number:
		l.writeNumber(float64(value))
	case lua.Bool:
		l.write(value.String())
	case *lua.Table:
		l.writeTable(value, depth+1)
	default:
		if v != lua.Nil && v != l.null {
			l.refuse(v, "type not supported")
		}
		l.write("null")
	}
}

func (l *library) writeString(s string) {
	l.machine.Step(len(s) / bytesPerStep)
	l.out.Expect(len(s))
	l.write(`"`)
	done := 0
	for i := range len(s) {
		if escape := escapes[s[i]]; escape != "" {
			l.write(s[done:i])
			l.write(escape)
			done = i + 1
			l.out.Expect(len(s) - done)
		}
	}
	l.write(s[done:])
	l.write(`"`)
}

func (l *library) writeNumber(f float64) {
	switch {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
	case l.encodeInvalidNumbers == off:
		l.refuse(lua.Number(f), "must not be NaN or Inf")
	case l.encodeInvalidNumbers == asNull:
		l.write("null")
		return
	case math.IsNaN(f):
		f = math.Abs(f) // Never "-nan".
	}
	l.out.Bytes = lua.AppendFloat(l.out.Bytes, f, l.precision)
}

func (l *library) writeTable(t *lua.Table, depth int) {
	if depth > min(l.encodeMaxDepth, maxNesting) {
		l.machine.Errorf("Cannot serialise, excessive nesting (%d)", depth)
	}
	if l.out.Repeat(t, depth) {
		return
	}
	start := l.out.Len()
	if length, isArray := l.arrayLength(t); isArray {
		l.writeArray(t, length, depth)
	} else {
		l.writeObject(t, depth)
	}
	l.out.Remember(t, depth, start)
}

func (l *library) arrayLength(t *lua.Table) (length int, isArray bool) {
	if meta := t.Metatable(); meta != nil && lua.Truth(meta.GetString(arrayMark)) {
		return t.Len(), true
	}
	shape := serial.ShapeOf(l.machine, t)
	if !shape.Indexed || shape.Pairs == 0 {
		return 0, false
	}
	if l.sparseRatio > 0 && shape.Highest > max(shape.Pairs*l.sparseRatio, l.sparseSafe) {
		if l.sparseConvert == off {
			l.refuse(t, "excessively sparse array")
		}
		return 0, false
	}
	l.out.Expect((shape.Highest - shape.Pairs) * len("null,"))
	return shape.Highest, true
}

func (l *library) writeArray(t *lua.Table, length, depth int) {
	l.write("[")
	for i := range length {
		l.machine.Step(1)
		if i > 0 {
			l.write(",")
		}
		l.writeValue(t.GetInt(i+1), depth)
	}
	l.write("]")
}

func (l *library) writeObject(t *lua.Table, depth int) {
	l.write("{")
	first := true
	for key, value := range t.All() {
		if !first {
			l.write(",")
		}
		first = false
		switch k := key.(type) {
		case lua.String:
			l.writeString(string(k))
		case lua.Number:
			l.write(`"`)
			l.writeNumber(float64(k))
			l.write(`"`)
		default:
			l.refuse(key, "table key must be a number or string")
		}
		l.write(":")
		l.writeValue(value, depth)
	}
	l.write("}")
}
