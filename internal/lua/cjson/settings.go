package cjson

import (
	"fmt"
	"math"
	"slices"

	"miniredisd/internal/lua"
)

// choice is the state of a setting that is a switch.
type choice int

const (
	off choice = iota
	on
	asNull // Only for encodeInvalidNumbers.
)

type settings struct {
	// An array is too sparse if its highest index is above sparseSafe, and more than sparseRatio
	// times its number of items. It is then an error or, with sparseConvert, an object. A ratio of
	// 0 allows any array.
	sparseConvert           choice
	sparseRatio, sparseSafe int

	encodeMaxDepth, decodeMaxDepth int
	precision                      int
	keepBuffer                     choice
	encodeInvalidNumbers           choice // NaN and infinities.
	decodeInvalidNumbers           choice // Those, and hexadecimal, "+1" and "01".
	markArrays                     choice
}

func defaults() settings {
	return settings{
		sparseRatio:          2,
		sparseSafe:           10,
		encodeMaxDepth:       1000,
		decodeMaxDepth:       1000,
		precision:            14,
		keepBuffer:           on,
		decodeInvalidNumbers: on,
	}
}

func (s *settings) functions() map[string]lua.GoFunction {
	return map[string]lua.GoFunction{
		"encode_sparse_array": configure(
			toggle(&s.sparseConvert, on),
			integer(&s.sparseRatio, 0, math.MaxInt32),
			integer(&s.sparseSafe, 0, math.MaxInt32)),
		"encode_max_depth":           configure(integer(&s.encodeMaxDepth, 1, math.MaxInt32)),
		"decode_max_depth":           configure(integer(&s.decodeMaxDepth, 1, math.MaxInt32)),
		"encode_number_precision":    configure(integer(&s.precision, 1, 14)),
		"encode_keep_buffer":         configure(toggle(&s.keepBuffer, on)),
		"encode_invalid_numbers":     configure(toggle(&s.encodeInvalidNumbers, asNull)),
		"decode_invalid_numbers":     configure(toggle(&s.decodeInvalidNumbers, on)),
		"decode_array_with_array_mt": configure(toggle(&s.markArrays, on)),
	}
}

// option changes one setting to argument i, unless that is nil, and returns the setting's value.
type option func(m *lua.Machine, i int) lua.Value

// configure returns a function with an argument and a result for each option.
func configure(options ...option) lua.GoFunction {
	return func(m *lua.Machine) int {
		if m.NArgs() > len(options) {
			m.ArgError(len(options)+1, "found too many arguments")
		}
		for m.NArgs() < len(options) {
			m.Push(lua.Nil) // Or a result would be taken for an argument.
		}
		for i, apply := range options {
			m.Push(apply(m, i+1))
		}
		return len(options)
	}
}

func integer(setting *int, lowest, highest int) option {
	return func(m *lua.Machine, i int) lua.Value {
		n := m.OptInt(i, *setting)
		if n < lowest || n > highest {
			// Redis names argument 1, whichever it is.
			m.ArgError(1, fmt.Sprintf("expected integer between %d and %d", lowest, highest))
		}
		*setting = n
		return lua.NumberValue(float64(n))
	}
}

// toggle takes a boolean, or the name of a choice up to last.
func toggle(setting *choice, last choice) option {
	return func(m *lua.Machine, i int) lua.Value {
		switch m.Arg(i) {
		case lua.Nil:
		case lua.False:
			*setting = off
		case lua.True:
			*setting = on
		default:
			name := m.CheckString(i)
			found := slices.Index([]string{"off", "on", "null"}[:last+1], name)
			if found < 0 {
				m.ArgError(i, "invalid option '"+name+"'")
			}
			*setting = choice(found)
		}
		if *setting == asNull {
			return lua.String("null")
		}
		return lua.Bool(*setting == on)
	}
}
