package serial

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"miniredisd/internal/lua"
)

// Builder makes the values that a parser reads. The contents of a table wait on a stack until the
// last has been read, so a table is allocated once, at its real size, whatever a header claimed.
type Builder struct {
	machine *lua.Machine
	stack   []lua.Value
	// Documents use the same few keys again and again, and one found here costs no allocation.
	keys [256]lua.Value
}

// Rough sizes in bytes.
const (
	slotSize  = 16
	tableSize = 96
	entrySize = 80

	maxCachedKey = 32
)

// NewBuilder returns an empty Builder that charges m.
func NewBuilder(m *lua.Machine) *Builder { return &Builder{machine: m} }

// String copies s, so that a short value does not keep a long input alive.
func (b *Builder) String(s string) lua.Value {
	b.machine.Charge(len(s))
	return lua.String(strings.Clone(s))
}

// Key is String for a table's key.
func (b *Builder) Key(s string) lua.Value {
	if len(s) > maxCachedKey {
		return b.String(s)
	}
	slot := &b.keys[xxhash.Sum64String(s)%uint64(len(b.keys))]
	if cached, ok := (*slot).(lua.String); !ok || string(cached) != s {
		*slot = b.String(s)
	}
	return *slot
}

// Mark returns the height of the stack.
func (b *Builder) Mark() int { return len(b.stack) }

// Push puts v on the stack.
func (b *Builder) Push(v lua.Value) {
	b.machine.Step(1)
	b.stack = append(b.stack, v)
}

// Since returns the values pushed since a mark, and leaves them on the stack.
func (b *Builder) Since(mark int) []lua.Value { return b.stack[mark:] }

// List pops the values pushed since a mark into a table, under the keys from 1 up. The length of
// a table with holes depends on how it grew, so it gets the room that adding them in turn would.
func (b *Builder) List(mark int) *lua.Table {
	items := b.Since(mark)
	b.machine.Charge(tableSize + 2*len(items)*slotSize)
	room := 0
	if len(items) > 0 && !slices.Contains(items, lua.Nil) {
		room = 1 << bits.Len(uint(len(items)-1))
	}
	t := lua.NewTable(room, 0)
	for i, v := range items {
		if room == 0 {
			t.SetInt(i+1, lua.True) // In Redis, storing even a nil makes room for it.
		}
		t.SetInt(i+1, v)
	}
	b.pop(mark)
	return t
}

// Map pops the keys and values pushed by turns since a mark into a table.
func (b *Builder) Map(mark int) *lua.Table {
	pairs := b.Since(mark)
	b.machine.Charge(tableSize + len(pairs)/2*entrySize)
	t := lua.NewTable(0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		t.Set(pairs[i], pairs[i+1])
	}
	b.pop(mark)
	return t
}

func (b *Builder) pop(mark int) {
	clear(b.stack[mark:])
	b.stack = b.stack[:mark]
}

// Reset empties b. Defer it, since errors are panics.
func (b *Builder) Reset() {
	b.pop(0)
	if cap(b.stack)*slotSize > maxKept {
		b.stack = nil
	}
}
