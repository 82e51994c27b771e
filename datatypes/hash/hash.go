// Package hash maps fields to values, and lets each field have a deadline.
//
// # Layouts
//
// A hash starts as a listpack in its key's own block, and changes layout only down this list.
//
//	listpack     | count | size | field | value | field | value | … |
//	listpackex   | 1 | count | size | field | value | deadline | field | value | deadline | … |
//	hashtable    | 3 | table header | totals |
//	                        |
//	                        +--> | field | value |                     one entry for each field
//	                        +--> | field | fe | deadline | value |
//
// The first byte tells them apart. A listpack of pairs starts with an even count, so the
// commonest layout needs no byte of its own: a field costs two bytes more than its text, and the
// whole hash two more again. In a table, a field costs those same two bytes and its share of a
// bucket, and finding the field brings its value into the cache.
//
// # Deadlines
//
// A deadline is the last millisecond of a field's life. After it the field is due: it stays, and
// Len counts it, until someone removes it. The methods that take the time hide such fields.
//
// A listpackex is sorted by deadline, as in Redis, with the fields that have none at the end. So
// the earliest is always the first, and those that are due are a prefix. A table needs no index
// of deadlines, where Redis keeps a tree for each hash: see hashtable.Table.Sweep.
package hash

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/hashtable"
)

const (
	// Never is the deadline of a field that has none.
	Never = hashtable.Never
	// Keep is the deadline that tells Set to leave a field with the one that it has.
	Keep = -1
)

type layout byte

const (
	layoutPairs   layout = 0 // not stored
	layoutTriples layout = 1
	layoutTable   layout = 3
)

func layoutOf(tail []byte) layout {
	if tail[0]%2 == 0 {
		return layoutPairs
	}
	return layout(tail[0])
}

// A Hash is a handle on a hash. The strings that it returns are valid until it changes or gives
// the next, and must not be handed back to it.
type Hash struct{ v *datatypes.Value }

// Create makes v an empty hash.
func Create(v *datatypes.Value) Hash {
	listpack.Pack{Tail: &v.Tail}.Create()
	return Hash{v}
}

// Of returns the hash in v.
func Of(v *datatypes.Value) Hash { return Hash{v} }

func (h Hash) layout() layout { return layoutOf(h.v.Bytes()) }
func (h Hash) isTable() bool  { return layout(h.v.Bytes()[0]) == layoutTable }

// Len returns the number of fields, with those that are due.
func (h Hash) Len() int {
	if h.isTable() {
		return h.header().Len()
	}
	return h.pack().len()
}

// Get returns a field's value.
func (h Hash) Get(field []byte, now int64) (value []byte, found bool) {
	element, deadline, found := h.find(field)
	if !found || deadline < now {
		return nil, false
	}
	return element.Text(&h.v.Scratch[1]), true
}

// Deadline returns a field's deadline, which may have passed or be Never.
func (h Hash) Deadline(field []byte) (deadline int64, found bool) {
	_, deadline, found = h.find(field)
	return deadline, found
}

func (h Hash) find(field []byte) (value listpack.Element, deadline int64, found bool) {
	if h.isTable() {
		t := h.table()
		return t.find(field)
	}
	return h.pack().find(field)
}

// Set gives a field a value and a deadline, and reports whether the field is new.
func (h Hash) Set(field, value []byte, deadline int64, limits datatypes.PackLimits) (added bool) {
	if !h.isTable() && int64(max(len(field), len(value))) > limits.Value {
		h.convert(layoutTable)
	}
	if h.isTable() {
		t := h.table()
		return t.set(field, listpack.Of(value), deadline)
	}
	if deadline != Never && deadline != Keep {
		h.AllowDeadlines()
	}
	added, fields := h.pack().set(field, listpack.Of(value), deadline)
	h.Reserve(fields, limits)
	return added
}

// Reserve gives the hash the layout for so many fields, before they are set one by one.
func (h Hash) Reserve(fields int, limits datatypes.PackLimits) {
	if fields > limits.Entries && !h.isTable() {
		h.convert(layoutTable)
	}
}

// Delete removes a field, and reports whether it was there.
func (h Hash) Delete(field []byte) bool {
	if h.isTable() {
		t := h.table()
		return t.delete(field)
	}
	return h.pack().delete(field)
}

// convert turns a listpack or a listpackex into a later layout.
func (h Hash) convert(to layout) {
	// The new layout overwrites the old, so read from a copy.
	old := h.pack()
	_, body := old.Open()
	ref, block := h.v.Arena().Alloc(len(body))
	body = block[:copy(block, body)]

	if to == layoutTable {
		h.createTable()
	} else {
		h.createTriples()
	}
	for len(body) > 0 {
		r, size := old.read(body)
		body = body[size:]
		if to == layoutTable {
			t := h.table()
			t.set(r.field.Text(&h.v.Scratch[0]), r.value, r.deadline)
		} else {
			h.pack().insert(r)
		}
	}
	h.v.Arena().Free(ref)
}
