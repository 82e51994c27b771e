// Package cmsgpack is the `cmsgpack` library of scripts, which converts between values and
// MessagePack.
//
// A value is a tag byte, then for some tags a big-endian number or length, then its contents. Small
// numbers and lengths are part of the tag. Like Redis, the library knows neither the binary nor the
// extension types. It is written here, and not taken from a Go library, because it works on Lua
// tables directly and must choose the same widths as Redis.
package cmsgpack

import (
	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

// Tags. Those of a family follow one another, each with twice the width of the one before.
const (
	tagFixMap   = 0x80 // Below this, a tag is itself the integer.
	tagFixArray = 0x90
	tagFixStr   = 0xa0
	tagNil      = 0xc0
	tagFalse    = 0xc2
	tagTrue     = 0xc3
	tagFloat32  = 0xca
	tagFloat64  = 0xcb
	tagUint8    = 0xcc
	tagUint64   = 0xcf
	tagInt8     = 0xd0
	tagInt64    = 0xd3
	tagStr8     = 0xd9
	tagStr32    = 0xdb
	tagArray16  = 0xdc
	tagArray32  = 0xdd
	tagMap16    = 0xde
	tagMap32    = 0xdf
	tagNegative = 0xe0 // From here up, a tag is itself the integer, from -32 to -1.
)

// Open returns the library's table for m.
func Open(m *lua.Machine) *lua.Table {
	e := &encoder{machine: m, out: serial.NewOutput(m)}
	d := &decoder{machine: m, values: serial.NewBuilder(m)}
	t := m.NewLibrary(map[string]lua.GoFunction{
		"pack":         e.pack,
		"unpack":       d.unpack,
		"unpack_one":   d.unpackOne,
		"unpack_limit": d.unpackLimit,
	})
	// A script may ask which library this one stands in for.
	t.SetString("_NAME", lua.String("cmsgpack"))
	t.SetString("_VERSION", lua.String("lua-cmsgpack 0.4.0"))
	return t
}
