// Package bitmaps has the commands that treat a string as an array of bits.
package bitmaps

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on bitmaps.
func Family() engine.Family {
	const (
		write  = spec.Write | spec.DenyOOM
		reads  = spec.RO | spec.Access
		alters = spec.RW | spec.Access | spec.Update
	)
	return engine.Family{Group: "bitmap", Categories: spec.CatBitmap, Commands: []engine.Command{{
		Name: "getbit", Syntax: "key offset:int", Since: "2.2.0",
		Summary: "Reads one bit of a string. Past its end every bit is 0.",
		Arity:   3, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, reads),
		Run: getBit,
	}, {
		Name: "setbit", Syntax: "key offset:int value:int", Since: "2.2.0",
		Summary: "Changes one bit of a string, padding it if need be, and gives the old bit.",
		Arity:   4, Flags: write, Keys: spec.Key(1, alters),
		Run: setBit,
	}, {
		Name: "bitcount", Syntax: "key [start:int end:int [BYTE | BIT]]", Since: "2.6.0",
		Summary: "Counts the 1 bits in a string or in part of it.",
		Arity:   -2, Flags: spec.ReadOnly, Keys: spec.Key(1, reads),
		Run: bitCount,
	}, {
		Name: "bitpos", Syntax: "key bit:int [start:int [end:int [BYTE | BIT]]]", Since: "2.8.7",
		Summary: "Gives the offset of the first 0 or the first 1 in a string or in part of it.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(1, reads),
		Run: bitPos,
	}, {
		Name: "bitop", Syntax: "<AND | OR | XOR | NOT> destkey:key key [key ...]", Since: "2.6.0",
		Summary: "Combines strings bit by bit, stores the result and gives its length.",
		Arity:   -4, Flags: write, Keys: spec.Key(2, spec.OW|spec.Update).And(spec.KeyRange(3, -1, 1, reads)),
		Run: bitOp,
	}, {
		Name: "bitfield", Since: "3.2.0",
		Syntax: "key [<GET encoding offset | [OVERFLOW <WRAP | SAT | FAIL>] " +
			"<SET encoding offset value:int | INCRBY encoding offset increment:int>> ...]",
		Summary: "Reads, writes and adds to integers of any width, such as u4 or i13, at any bit of a string.",
		Arity:   -2, Flags: write, Keys: spec.Key(1, alters).Narrowing(bitFieldKeyFlags),
		Run: bitField,
	}, {
		Name: "bitfield_ro", Syntax: "key [GET encoding offset [GET encoding offset ...]]", Since: "6.0.0",
		Summary: "Is BITFIELD for reading only.",
		Arity:   -2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, reads),
		Run: bitField,
	}}}
}
