package cmsgpack

import (
	"math"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

// maxUnpackDepth is as deep as Redis gets before its Lua stack is full. It bounds our recursion.
const maxUnpackDepth = 3999

const tooManyValues = "stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)"

type decoder struct {
	machine *lua.Machine
	values  *serial.Builder
	rest    string
}

// unpack is cmsgpack.unpack(data), which returns every value in data.
func (d *decoder) unpack(*lua.Machine) int { return d.results(0, 0) }

// unpackOne is cmsgpack.unpack_one(data [, offset]).
func (d *decoder) unpackOne(m *lua.Machine) int { return d.results(1, m.OptInt(2, 0)) }

// unpackLimit is cmsgpack.unpack_limit(data, limit [, offset]).
func (d *decoder) unpackLimit(m *lua.Machine) int { return d.results(m.CheckInt(2), m.OptInt(3, 0)) }

// results pushes the offset to go on from, or -1 at the end, and then up to limit values. If limit
// and offset are both 0 it pushes all the values and no offset.
func (d *decoder) results(limit, offset int) int {
	m := d.machine
	data := m.CheckString(1)
	switch {
	case limit < 0 || offset < 0:
		// Redis gives the length where it says "limit".
		m.Errorf("Invalid request to unpack with offset of %d and limit of %d.", offset, len(data))
	case offset > len(data):
		m.Errorf("Start offset %d greater than input length %d.", offset, len(data))
	}
	defer d.reset()
	whole := limit == 0 && offset == 0
	for d.rest = data[offset:]; d.rest != "" && (whole || d.values.Mark() < limit); {
		if !m.HasRoom(d.values.Mark() + 1) {
			m.Errorf(tooManyValues)
		}
		d.values.Push(d.value(0, false))
	}
	before := m.NArgs()
	switch {
	case whole:
	case d.rest == "":
		m.Push(lua.Number(-1))
	default:
		m.Push(lua.NumberValue(float64(len(data) - len(d.rest))))
	}
	for _, v := range d.values.Since(0) {
		m.Push(v)
	}
	return m.NArgs() - before
}

func (d *decoder) reset() {
	d.rest = ""
	d.values.Reset()
}

func (d *decoder) take(n uint64) string {
	if n > uint64(len(d.rest)) {
		d.machine.Errorf("Missing bytes in input.")
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

// unsigned reads a big-endian integer of width bytes.
func (d *decoder) unsigned(width uint64) (n uint64) {
	for _, b := range []byte(d.take(width)) {
		n = n<<8 | uint64(b)
	}
	return n
}

// value reads a value that is inside depth tables.
func (d *decoder) value(depth int, isKey bool) lua.Value {
	switch tag := d.take(1)[0]; {
	case tag < tagFixMap || tag >= tagNegative:
		return lua.NumberValue(float64(int8(tag)))
	case tag < tagFixArray:
		return d.pairs(uint64(tag-tagFixMap), depth)
	case tag < tagFixStr:
		return d.array(uint64(tag-tagFixArray), depth)
	case tag < tagNil && isKey:
		return d.values.Key(d.take(uint64(tag - tagFixStr)))
	case tag < tagNil:
		return d.values.String(d.take(uint64(tag - tagFixStr)))
	case tag == tagNil:
		return lua.Nil
	case tag == tagFalse || tag == tagTrue:
		return lua.Bool(tag == tagTrue)
	case tag == tagFloat32:
		return lua.NumberValue(float64(math.Float32frombits(uint32(d.unsigned(4)))))
	case tag == tagFloat64:
		return lua.NumberValue(math.Float64frombits(d.unsigned(8)))
	case tagUint8 <= tag && tag <= tagUint64:
		return lua.NumberValue(float64(d.unsigned(1 << (tag - tagUint8))))
	case tagInt8 <= tag && tag <= tagInt64:
		width := uint64(1) << (tag - tagInt8)
		spare := 64 - 8*width
		return lua.NumberValue(float64(int64(d.unsigned(width)) << spare >> spare))
	case tagStr8 <= tag && tag <= tagStr32:
		return d.values.String(d.take(d.unsigned(1 << (tag - tagStr8))))
	case tag == tagArray16 || tag == tagArray32:
		return d.array(d.unsigned(2<<(tag-tagArray16)), depth)
	case tag == tagMap16 || tag == tagMap32:
		return d.pairs(d.unsigned(2<<(tag-tagMap16)), depth)
	}
	d.machine.Errorf("Bad data format in input.")
	return lua.Nil
}

func (d *decoder) array(n uint64, depth int) lua.Value {
	if depth == maxUnpackDepth {
		d.machine.Errorf("stack overflow (in function mp_decode_to_lua_array)")
	}
	mark := d.values.Mark()
	for range n {
		d.values.Push(d.value(depth+1, false))
	}
	return d.values.List(mark)
}

func (d *decoder) pairs(n uint64, depth int) lua.Value {
	if depth == maxUnpackDepth {
		d.machine.Errorf(tooManyValues)
	}
	mark := d.values.Mark()
	for range n {
		key := d.value(depth+1, true)
		d.values.Push(key)
		d.values.Push(d.value(depth+1, false))
		if number, _ := key.(lua.Number); math.IsNaN(float64(number)) {
			d.machine.Raise(lua.String("table index is NaN"))
		} else if key == lua.Nil {
			d.machine.Raise(lua.String("table index is nil"))
		}
	}
	return d.values.Map(mark)
}
