package script

import (
	"bytes"

	"miniredisd/internal/lua"
)

// A decoder turns a reply into Lua values. The reply is the server's own, so it is well formed.
//
//	integer        number                 RESP2's nulls  false
//	string         string                 RESP3's null   nil
//	array          list                   boolean        boolean
//	status         {ok = text}            double         {double = number}
//	error          {err = text}           big number     {big_number = text}
//	map            {map = {key = value}}  verbatim       {verbatim_string = {string = …, format = …}}
//	set            {set = {key = true}}
type decoder struct {
	machine *lua.Machine
	rest    []byte
}

// What the machine is charged for a value, and for a table, apart from any text.
const valueSize, tableSize = 32, 128

func (d *decoder) value() lua.Value {
	end := bytes.IndexByte(d.rest, '\r')
	kind, line := d.rest[0], d.rest[1:end]
	d.rest = d.rest[end+2:]
	switch kind {
	case ':':
		return lua.NumberValue(float64(integer(line)))
	case '$':
		if line[0] == '-' {
			return lua.False
		}
		return d.text(d.take(integer(line)))
	case '*', '>':
		if line[0] == '-' {
			return lua.False
		}
		return d.list(integer(line))
	case '+':
		if string(line) == "OK" {
			return d.wrap(okField, lua.String("OK")) // A constant needs no allocating.
		}
		return d.wrap(okField, d.text(line))
	case '-':
		d.machine.Charge(tableSize + len(line))
		return countedError(string(line))
	}
	return d.valueOfRESP3(kind, line)
}

func (d *decoder) valueOfRESP3(kind byte, line []byte) lua.Value {
	switch kind {
	case '#':
		return lua.Bool(line[0] == 't')
	case ',':
		f, _ := lua.ParseNumber(string(line))
		return d.wrap(doubleField, lua.NumberValue(f))
	case '(':
		return d.wrap(bigNumberField, d.text(line))
	case '=':
		format, text, _ := bytes.Cut(d.take(integer(line)), []byte(":"))
		inner := d.wrap(stringField, d.text(text))
		inner.Set(formatField, d.text(format))
		return d.wrap(verbatimField, inner)
	case '%':
		return d.wrap(mapField, d.pairs(integer(line), d.value))
	case '~':
		return d.wrap(setField, d.pairs(integer(line), func() lua.Value { return lua.True }))
	case '|': // Attributes come before the value that they describe, and scripts do not get them.
		d.pairs(integer(line), d.value)
		return d.value()
	}
	return lua.Nil
}

func integer(digits []byte) (n int64) {
	if digits[0] == '-' {
		return -integer(digits[1:])
	}
	for _, digit := range digits {
		n = n*10 + int64(digit-'0')
	}
	return n
}

func (d *decoder) take(n int64) []byte {
	taken := d.rest[:n]
	d.rest = d.rest[n+2:]
	return taken
}

func (d *decoder) text(b []byte) lua.Value {
	d.machine.Charge(valueSize + len(b))
	return lua.String(b)
}

func (d *decoder) list(n int64) *lua.Table {
	d.machine.Charge(tableSize + int(n)*valueSize)
	items := make([]lua.Value, n)
	for i := range items {
		items[i] = d.value()
	}
	return lua.NewList(items)
}

func (d *decoder) pairs(n int64, value func() lua.Value) *lua.Table {
	d.machine.Charge(tableSize + 2*int(n)*valueSize)
	t := lua.NewTable(0, int(n))
	for range n {
		key := d.value()
		d.machine.RawSet(t, key, value())
	}
	return t
}

func (d *decoder) wrap(field, value lua.Value) *lua.Table {
	d.machine.Charge(tableSize)
	return wrap(field, value)
}
