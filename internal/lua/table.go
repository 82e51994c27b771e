package lua

import (
	"fmt"
	"iter"
	"math/bits"

	glua "github.com/yuin/gopher-lua"
)

// Table is a Lua table. Its methods are raw: they ignore the metatable, and they write even to a
// table that is read-only for scripts. The zero value is an empty table.
//
// The keys 1 to n are in an array, for the largest power of two n that leaves it more than half
// full, as "The Implementation of Lua 5.0" describes. Scripts can tell, since the length of a
// table with holes depends on it. Other keys are entries, kept in order of arrival.
type Table struct {
	array   []Value
	entries []entry // A removed key stays, with the value Nil, so that Next can go on from it.
	// Past maxUnindexed entries, these give each key's position among them.
	names  map[String]int32
	others map[Value]int32

	metatable *Table
	readOnly  bool
}

type entry struct{ key, value Value }

func (e *entry) isNamed(name String) bool {
	key, ok := e.key.(String)
	return ok && key == name
}

// maxUnindexed is the most entries that are searched one by one.
const maxUnindexed = 8

// NewTable returns an empty table with room for the keys 1 to items and for fields other keys.
func NewTable(items, fields int) *Table {
	t := &Table{}
	t.resizeArray(items)
	if fields > 0 {
		t.entries = make([]entry, 0, powerOfTwo(fields))
	}
	return t
}

// NewList returns a table of items under the keys from 1 up. It keeps the slice.
func NewList(items []Value) *Table { return &Table{array: items} }

// Type makes a *Table a Value.
func (*Table) Type() glua.LValueType { return glua.LTTable }

func (t *Table) String() string { return fmt.Sprintf("table: %p", t) }

// Metatable returns the table's metatable, or nil.
func (t *Table) Metatable() *Table { return t.metatable }

// SetMetatable sets the table's metatable, or removes it if given nil.
func (t *Table) SetMetatable(metatable *Table) { t.metatable = metatable }

// Freeze makes t read-only for scripts, with every table among its values and metatables.
// It recurses, so it is for the host's tables and not for a script's.
func (t *Table) Freeze() {
	if t == nil || t.readOnly {
		return
	}
	t.readOnly = true
	t.metatable.Freeze()
	for _, v := range t.All() {
		if inner, ok := v.(*Table); ok {
			inner.Freeze()
		}
	}
}

// Reset makes t a list of n Nils with no other key and no metatable, reusing its memory, and
// returns the list for the caller to fill. It suits KEYS and ARGV.
func (t *Table) Reset(n int) []Value {
	const maxKept = 1024
	if clear(t.array); cap(t.array) > maxKept {
		t.array = nil
	}
	*t = Table{array: t.array[:0]}
	t.resizeArray(n)
	return t.array
}

// Get returns the value of key, or Nil.
func (t *Table) Get(key Value) Value {
	if slot := t.slot(key); slot != nil {
		return *slot
	}
	return Nil
}

// GetString returns the value of a string key, or Nil.
func (t *Table) GetString(key string) Value {
	if i := t.findName(String(key)); i >= 0 {
		return t.entries[i].value
	}
	return Nil
}

// GetInt returns the value of an integer key, or Nil.
func (t *Table) GetInt(key int) Value {
	if uint(key-1) < uint(len(t.array)) {
		return t.array[key-1]
	}
	if len(t.entries) == 0 {
		return Nil
	}
	return t.Get(NumberValue(float64(key)))
}

// Set gives key a value, or removes it if that is Nil. The key must be neither Nil nor NaN:
// Machine.RawSet checks.
func (t *Table) Set(key, value Value) {
	if slot := t.slot(key); slot != nil {
		*slot = value
	} else if !isNil(value) {
		t.insert(key, value)
	}
}

// SetString is Set for a string key.
func (t *Table) SetString(key string, value Value) { t.Set(String(key), value) }

// SetInt is Set for an integer key.
func (t *Table) SetInt(key int, value Value) {
	if uint(key-1) < uint(len(t.array)) {
		t.array[key-1] = value
		return
	}
	t.Set(NumberValue(float64(key)), value)
}

// Len is Lua's # operator: an n such that t[n] is not nil, or n is 0, and t[n+1] is nil.
func (t *Table) Len() int {
	present, absent := 0, len(t.array)
	if absent == 0 || !isNil(t.array[absent-1]) {
		present, absent = absent, absent+1
		for !isNil(t.GetInt(absent)) {
			if absent > maxArray {
				return t.firstBorder() // The keys were chosen to make the doubling overflow.
			}
			present, absent = absent, 2*absent
		}
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; isNil(t.GetInt(middle)) {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

func (t *Table) firstBorder() int {
	n := 0
	for !isNil(t.GetInt(n + 1)) {
		n++
	}
	return n
}

// Slots returns how many places All goes through. Those of removed keys stay until one is added.
func (t *Table) Slots() int { return len(t.array) + len(t.entries) }

// All yields the keys and values in the order of Lua's pairs.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for key, value, at := t.from(0); !isNil(key) && yield(key, value); {
			key, value, at = t.from(at + 1)
		}
	}
}

// from returns the first pair at or after a position, or Nils. Positions run through the array
// and then the entries.
func (t *Table) from(position int) (key, value Value, at int) {
	for at = position; at < len(t.array); at++ {
		if !isNil(t.array[at]) {
			return NumberValue(float64(at + 1)), t.array[at], at
		}
	}
	for ; at-len(t.array) < len(t.entries); at++ {
		if e := t.entries[at-len(t.array)]; !isNil(e.value) {
			return e.key, e.value, at
		}
	}
	return Nil, Nil, at
}

// position returns the position of key, or -1.
func (t *Table) position(key Value) int {
	var i int
	switch k := key.(type) {
	case String:
		i = t.findName(k)
	case Number:
		if n := arrayKey(k); n != 0 && n <= len(t.array) {
			return n - 1
		}
		i = t.findOther(key)
	default:
		i = t.findOther(key)
	}
	if i < 0 {
		return -1
	}
	return len(t.array) + i
}

// slot returns where the value of key is kept, or nil.
func (t *Table) slot(key Value) *Value {
	switch at := t.position(key); {
	case at < 0:
		return nil
	case at < len(t.array):
		return &t.array[at]
	default:
		return &t.entries[at-len(t.array)].value
	}
}

func (t *Table) findName(name String) int {
	if len(t.entries) > maxUnindexed {
		return int(t.names[name]) - 1
	}
	for i := range t.entries {
		if t.entries[i].isNamed(name) {
			return i
		}
	}
	return -1
}

func (t *Table) findOther(key Value) int {
	if len(t.entries) > maxUnindexed {
		return int(t.others[key]) - 1
	}
	for i := range t.entries {
		if t.entries[i].key == key {
			return i
		}
	}
	return -1
}

// growth is about how many bytes inserting key may allocate.
func (t *Table) growth(key Value) int {
	if len(t.entries) < cap(t.entries) {
		return 0
	}
	size := 2 * len(t.entries) * entrySize
	if integerKey(key) != 0 {
		size += 2 * len(t.array) * valueSize
	}
	return size
}

// insert adds a key that has no slot.
func (t *Table) insert(key, value Value) {
	if len(t.entries) == cap(t.entries) {
		t.reorganize(key)
		if slot := t.slot(key); slot != nil {
			*slot = value
			return
		}
	}
	t.appendEntry(entry{key, value})
}

func (t *Table) appendEntry(e entry) {
	t.entries = append(t.entries, e)
	switch n := len(t.entries); {
	case n == maxUnindexed+1:
		for i := range n {
			t.index(i)
		}
	case n > maxUnindexed:
		t.index(n - 1)
	}
}

// index records entry i, counting from 1 so that a missing key reads as 0.
func (t *Table) index(i int) {
	key := t.entries[i].key
	if name, ok := key.(String); ok {
		if t.names == nil {
			t.names = make(map[String]int32, cap(t.entries))
		}
		t.names[name] = int32(i + 1)
		return
	}
	if t.others == nil {
		t.others = map[Value]int32{}
	}
	t.others[key] = int32(i + 1)
}

// reorganize makes room for a new key, dropping removed keys and, if the new one is an integer,
// dividing the integers anew between the array and the entries.
func (t *Table) reorganize(newKey Value) {
	old, size, live := t.entries, len(t.array), 0
	if integerKey(newKey) != 0 {
		size = t.bestArraySize(newKey)
	}
	for i := size; i < len(t.array); i++ {
		if !isNil(t.array[i]) {
			old = append(old, entry{NumberValue(float64(i + 1)), t.array[i]})
		}
	}
	t.resizeArray(size)
	for _, e := range old {
		if isNil(e.value) {
			continue
		}
		if n := integerKey(e.key); n != 0 && n <= size {
			t.array[n-1] = e.value
			continue
		}
		old[live] = e
		live++
	}
	room := live
	if n := integerKey(newKey); n == 0 || n > size {
		room++
	}
	if live < len(old) && live > maxUnindexed {
		room += live / 4 // Or removing and adding by turns would reorganize every time.
	}
	unmoved := live == len(t.entries) && live == len(old)
	t.entries = make([]entry, 0, powerOfTwo(room))
	if unmoved { // The indexes still hold.
		t.entries = append(t.entries, old...)
		return
	}
	t.names, t.others = nil, nil
	for _, e := range old[:live] {
		t.appendEntry(e)
	}
}

// bestArraySize returns the largest power of two n such that more than half of the keys 1 to n
// are in use, counting newKey, or else 0.
func (t *Table) bestArraySize(newKey Value) int {
	var counts [32]int // counts[b] is of the keys above 2^(b-1), up to 2^b.
	count := func(n int) {
		if n != 0 {
			counts[bits.Len(uint(n-1))]++
		}
	}
	count(integerKey(newKey))
	for i, v := range t.array {
		if !isNil(v) {
			count(i + 1)
		}
	}
	for _, e := range t.entries {
		if !isNil(e.value) {
			count(integerKey(e.key))
		}
	}
	best, used := 0, 0
	for b, n := range counts {
		if used += n; used > 1<<b/2 {
			best = 1 << b
		}
	}
	return best
}

func (t *Table) resizeArray(size int) {
	kept := min(size, len(t.array))
	if size > cap(t.array) || size < len(t.array) {
		t.array = append(make([]Value, 0, size), t.array[:kept]...)
	}
	t.array = t.array[:size]
	for i := kept; i < size; i++ {
		t.array[i] = Nil
	}
}

// maxArray is the highest key that the array may hold.
const maxArray = 1 << 30

// arrayKey returns n if it is an integer that the array could hold, or else 0.
func arrayKey(n Number) int {
	if i := int(n); Number(i) == n && 0 < i && i <= maxArray {
		return i
	}
	return 0
}

func integerKey(key Value) int {
	n, _ := key.(Number)
	return arrayKey(n)
}

// powerOfTwo rounds n up to a power of two, but leaves 0 as it is.
func powerOfTwo(n int) int {
	if n == 0 {
		return 0
	}
	return 1 << bits.Len(uint(n-1))
}
