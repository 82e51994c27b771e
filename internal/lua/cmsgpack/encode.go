package cmsgpack

import (
	"math"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

// maxPackDepth is how deep tables are packed. A deeper one becomes nil, which is how Redis ends a
// table that refers to itself, and scripts count on that.
const maxPackDepth = 16

type encoder struct {
	machine *lua.Machine
	out     *serial.Output
}

// pack is cmsgpack.pack(...), which writes its arguments one after another.
func (e *encoder) pack(m *lua.Machine) int {
	if m.NArgs() == 0 {
		m.ArgError(0, "MessagePack pack needs input.")
	}
	defer e.out.Reset()
	for i := range m.NArgs() {
		e.value(m.Arg(i+1), 0)
	}
	return m.Return(e.out.Finish())
}

// value writes v, which is inside depth tables.
func (e *encoder) value(v lua.Value, depth int) {
	e.out.Expect(0)
	switch v := v.(type) {
	case lua.String:
		e.string(string(v))
	case lua.Number:
		e.number(float64(v))
	case lua.Bool:
		if v {
			e.tag(tagTrue)
		} else {
			e.tag(tagFalse)
		}
	case *lua.Table:
		e.table(v, depth)
	default:
		e.tag(tagNil)
	}
}

func (e *encoder) tag(tag byte) { e.out.Bytes = append(e.out.Bytes, tag) }

// header writes a tag and the low width bytes of n.
func (e *encoder) header(tag byte, width int, n uint64) {
	e.tag(tag)
	for i := width - 1; i >= 0; i-- {
		e.out.Bytes = append(e.out.Bytes, byte(n>>(8*i)))
	}
}

// narrowest writes n under the first tag of a family that holds it, given the family's first tag
// and width.
func (e *encoder) narrowest(tag byte, width int, n uint64) {
	for n>>(8*width) != 0 {
		tag, width = tag+1, width*2
	}
	e.header(tag, width, n)
}

func (e *encoder) number(f float64) {
	switch i := lua.Truncate(f); {
	case float64(i) == f:
		e.integer(i)
	case float64(float32(f)) == f:
		e.header(tagFloat32, 4, uint64(math.Float32bits(float32(f))))
	default:
		e.header(tagFloat64, 8, math.Float64bits(f))
	}
}

func (e *encoder) integer(i int64) {
	switch {
	case -32 <= i && i < tagFixMap:
		e.tag(byte(i))
	case i > 0:
		e.narrowest(tagUint8, 1, uint64(i))
	default:
		tag, width := byte(tagInt8), 1
		for i>>(8*width-1) != -1 {
			tag, width = tag+1, width*2
		}
		e.header(tag, width, uint64(i))
	}
}

func (e *encoder) string(s string) {
	if len(s) < 32 {
		e.tag(tagFixStr | byte(len(s)))
	} else {
		e.narrowest(tagStr8, 1, uint64(len(s)))
	}
	e.out.Expect(len(s))
	e.out.Bytes = append(e.out.Bytes, s...)
}

// table writes an array if the keys are exactly 1 to n, even for n of 0, and otherwise a map.
func (e *encoder) table(t *lua.Table, depth int) {
	if depth == maxPackDepth {
		e.tag(tagNil)
		return
	}
	if e.out.Repeat(t, depth) {
		return
	}
	start, shape := e.out.Len(), serial.ShapeOf(e.machine, t)
	if shape.Indexed && shape.Highest == shape.Pairs {
		e.count(tagFixArray, tagArray16, shape.Pairs)
		for i := range shape.Pairs {
			e.value(t.GetInt(i+1), depth+1)
		}
	} else {
		e.count(tagFixMap, tagMap16, shape.Pairs)
		for key, value := range t.All() {
			e.value(key, depth+1)
			e.value(value, depth+1)
		}
	}
	e.out.Remember(t, depth, start)
}

func (e *encoder) count(fixTag, tag16 byte, n int) {
	if n < 16 {
		e.tag(fixTag | byte(n))
	} else {
		e.narrowest(tag16, 2, uint64(n))
	}
}
