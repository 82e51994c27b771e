// Package cjson is the `cjson` library of scripts, which converts between values and JSON.
//
// It is not encoding/json, because scripts see every way in which Redis departs from that. Strings
// are bytes, never checked for UTF-8. Numbers are written with 14 digits, and read as C reads them,
// so 0x10 and inf pass. "/" is escaped. An empty table is an object. Since a table cannot hold nil,
// JSON's null is the value cjson.null.
package cjson

import (
	"miniredisd/internal/lua"
	"miniredisd/internal/lua/serial"
)

// maxNesting bounds our recursion, whatever depth a script allows. It is about where Redis stops.
const maxNesting = 7997

// arrayMark is the field of a metatable that makes a table an array, even an empty one.
const arrayMark = "__is_cjson_array"

// bytesPerStep is how much text is scanned in the time of one Lua instruction.
const bytesPerStep = 16

// librarySize is roughly the bytes that cjson.new allocates.
const librarySize = 3 << 10

// shared is what a machine's cjson has in common with the copies that cjson.new makes.
type shared struct {
	machine        *lua.Machine
	null           *lua.Userdata
	arrayMetatable *lua.Table
	out            *serial.Output
	values         *serial.Builder
}

// library is one cjson table.
type library struct {
	*shared
	settings
}

// Open returns the library's table for m, and a function that puts its settings back to their
// defaults. The host calls that between scripts. It only copies a few words.
func Open(m *lua.Machine) (table *lua.Table, reset func()) {
	s := &shared{
		machine:        m,
		null:           &lua.Userdata{Text: "userdata: (nil)"},
		arrayMetatable: lua.NewTable(0, 1),
		out:            serial.NewOutput(m),
		values:         serial.NewBuilder(m),
	}
	s.arrayMetatable.SetString(arrayMark, lua.True)
	s.arrayMetatable.Freeze()
	l := &library{s, defaults()}
	return l.table(), func() { l.settings = defaults() }
}

func (l *library) table() *lua.Table {
	functions := l.functions()
	functions["encode"] = l.encode
	functions["decode"] = l.decode
	functions["new"] = l.newCopy
	t := l.machine.NewLibrary(functions)
	t.SetString("null", l.null)
	t.SetString("_NAME", lua.String("cjson"))
	t.SetString("_VERSION", lua.String("2.1.0"))
	return t
}

// newCopy is cjson.new(), which returns the library again with settings of its own.
func (s *shared) newCopy(m *lua.Machine) int {
	m.Charge(librarySize)
	return m.Return((&library{s, defaults()}).table())
}

func checkOneArgument(m *lua.Machine) {
	if m.NArgs() != 1 {
		m.ArgError(1, "expected 1 argument")
	}
}
