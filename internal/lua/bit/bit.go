// Package bit is the `bit` library of scripts: bitwise operations on 32 bits.
//
// Lua has only floats. An argument is rounded to an integer and cut to its low 32 bits, and a
// result is signed, so bit.bnot(0) is -1. A shift uses the low five bits of its count.
package bit

import (
	"fmt"
	"math"
	"math/bits"

	"miniredisd/internal/lua"
)

// Open returns the library's table for m.
func Open(m *lua.Machine) *lua.Table {
	return m.NewLibrary(map[string]lua.GoFunction{
		"tobit":   unary(func(x uint32) uint32 { return x }),
		"bnot":    unary(func(x uint32) uint32 { return ^x }),
		"bswap":   unary(bits.ReverseBytes32),
		"band":    fold(func(x, y uint32) uint32 { return x & y }),
		"bor":     fold(func(x, y uint32) uint32 { return x | y }),
		"bxor":    fold(func(x, y uint32) uint32 { return x ^ y }),
		"lshift":  shift(func(x uint32, n int) uint32 { return x << n }),
		"rshift":  shift(func(x uint32, n int) uint32 { return x >> n }),
		"arshift": shift(func(x uint32, n int) uint32 { return uint32(int32(x) >> n) }),
		"rol":     shift(bits.RotateLeft32),
		"ror":     shift(func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }),
		"tohex":   toHex,
	})
}

// argument returns the low 32 bits of argument i. Floats from 2^52 to 2^53 are one apart, so adding
// the middle of that range rounds to even and leaves the integer at the end of the mantissa.
// Beyond ±2^51 the bits mean nothing, but they are those that Redis gives.
func argument(m *lua.Machine, i int) uint32 {
	f := m.CheckNumber(i)
	if math.IsNaN(f) {
		return 0 // Go's own NaN has a low bit set.
	}
	return uint32(math.Float64bits(f + 3<<51))
}

func result(m *lua.Machine, x uint32) int { return m.Return(lua.NumberValue(float64(int32(x)))) }

func unary(op func(uint32) uint32) lua.GoFunction {
	return func(m *lua.Machine) int { return result(m, op(argument(m, 1))) }
}

func fold(op func(x, y uint32) uint32) lua.GoFunction {
	return func(m *lua.Machine) int {
		x := argument(m, 1)
		for i := m.NArgs(); i > 1; i-- { // Of several bad arguments, Redis names the last.
			x = op(x, argument(m, i))
		}
		return result(m, x)
	}
}

func shift(op func(x uint32, n int) uint32) lua.GoFunction {
	return func(m *lua.Machine) int { return result(m, op(argument(m, 1), int(argument(m, 2)%32))) }
}

// toHex is tohex(x [, n]): the last n of x's eight digits, in capitals if n is negative.
func toHex(m *lua.Machine) int {
	x, n, format := argument(m, 1), 8, "%08x"
	if m.NArgs() > 1 {
		n = int(int32(argument(m, 2)))
	}
	if n < 0 {
		n, format = -n, "%08X"
	}
	m.Charge(8)
	return m.Return(lua.String(fmt.Sprintf(format, x)[8-min(n, 8):]))
}
