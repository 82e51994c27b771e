// Package object lays out a key and its value as one block of the arena, called an entry, and
// knows each value's type and encoding.
//
//	+-------+----------+-------------+--------------+---------------------+
//	| flags | access   | key         | deadline     | value               |
//	| 1 byte| 3 bytes  | an SDS      | 8 bytes, or  | depends on the      |
//	|       |          |             | absent       | encoding            |
//	+-------+----------+-------------+--------------+---------------------+
//
// The flags hold the value's kind, which gives its type and encoding, and say whether there is a
// deadline. The access field records how the key has been used, for eviction (see Meter). A string
// is stored in one of three ways:
//
//	int      a number, as a varint
//	embstr   up to 44 bytes, as an SDS in the entry
//	raw      a reference to an SDS in a block of its own, where it has room to grow
//
// Any other type lays its value out for itself: see package datatypes.
//
// So a 12-byte key with a 16-byte value takes 34 bytes, and finding it brings the value into the
// cache as well. Redis's equivalent, redisObject, has a 16-byte header with a reference count
// and a pointer. Nothing here is shared, so neither is needed.
package object

import (
	"encoding/binary"
	"math"

	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/sds"
)

// KeyOffset is where the key starts in an entry.
const KeyOffset = 4

// NoDeadline stands for the deadline of a key that never expires.
const NoDeadline = math.MinInt64

const (
	kindMask     = 0x0f
	untimed      = 0x10 // the access field holds something other than a time
	markBit      = 0x20 // see Mark
	fieldsExpire = 0x40 // it is a hash, and some field has a deadline
	hasDeadline  = 0x80
	deadlineSize = 8

	// AccessMask covers the bits of the access field.
	AccessMask = 1<<24 - 1
)

// An Object is an open entry. It is valid until the entry is changed through another Object.
type Object struct {
	value  datatypes.Value
	keyEnd int
}

// Value returns the place where a collection lives.
func (o *Object) Value() *datatypes.Value { return &o.value }

// Open makes o the entry at ref. If a change moves the entry, owner is told.
func (o *Object) Open(heap *datatypes.Heap, ref arena.Ref, owner arena.Owner) {
	o.value.Heap = heap
	o.value.Open(heap.Arena, ref, 0, owner)
	entry := o.value.Block()
	_, end := sds.Bounds(entry[KeyOffset:])
	o.keyEnd = KeyOffset + end
	o.value.SetStart(o.keyEnd + int(entry[0]&hasDeadline)/hasDeadline*deadlineSize)
}

// Create makes o a new entry with room for a value of the given size, which must be put next.
func (o *Object) Create(heap *datatypes.Heap, key []byte, deadline int64, valueSize int, owner arena.Owner) {
	o.keyEnd = KeyOffset + sds.Size(len(key))
	start := o.keyEnd + sizeOfDeadline(deadline)
	ref, entry := heap.Arena.Alloc(start + valueSize)
	o.value.Heap = heap
	o.value.Open(heap.Arena, ref, start, owner)
	clear(entry[:KeyOffset])
	sds.Put(entry[KeyOffset:], key)
	o.putDeadline(deadline)
}

// Reuse is Create for an entry that exists already and whose value has been freed.
func (o *Object) Reuse(deadline int64, valueSize int) { o.reshape(deadline, valueSize, 0) }

// Close makes o no entry at all.
func (o *Object) Close() { o.value.Close() }

// Exists reports whether o is an entry.
func (o *Object) Exists() bool { return o.value.Ref() != 0 }

// Ref returns the entry's reference.
func (o *Object) Ref() arena.Ref { return o.value.Ref() }

// Key returns the key, in place.
func (o *Object) Key() []byte { return sds.Text(o.value.Block()[KeyOffset:]) }

// Access returns the access field.
func (o *Object) Access() uint32 { return binary.LittleEndian.Uint32(o.value.Block()) >> 8 }

// SetAccess stores the low 24 bits of a time in the access field.
func (o *Object) SetAccess(tick uint32) { o.putAccess(tick << 8) }

// SetUntimed stores the low 24 bits of anything else there.
func (o *Object) SetUntimed(access uint32) { o.putAccess(access<<8 | untimed) }

func (o *Object) putAccess(word uint32) {
	// Storing the same value again would still make the processor write the line back to memory.
	entry := o.value.Block()
	if word |= uint32(entry[0] &^ untimed); binary.LittleEndian.Uint32(entry) != word {
		binary.LittleEndian.PutUint32(entry, word)
	}
}

func (o *Object) timed() bool { return o.value.Block()[0]&untimed == 0 }

// HasDeadline reports whether an entry that is not open has a deadline.
func HasDeadline(entry []byte) bool { return entry[0]&hasDeadline != 0 }

// Deadline returns the last millisecond of the key's life, or NoDeadline.
func (o *Object) Deadline() int64 {
	entry := o.value.Block()
	if entry[0]&hasDeadline == 0 {
		return NoDeadline
	}
	return int64(binary.LittleEndian.Uint64(entry[o.keyEnd:]))
}

// MayExpire reports whether the key or any of its fields has a deadline.
func (o *Object) MayExpire() bool { return MayExpire(o.value.Block()) }

// MayExpire is Object.MayExpire for an entry that is not open.
func MayExpire(entry []byte) bool { return entry[0]&(hasDeadline|fieldsExpire) != 0 }

// DueAt returns when an entry that is not open next needs attention: the earliest deadline of
// its key or of its fields, or hashtable.Never.
func DueAt(entry []byte) int64 {
	due := int64(hashtable.Never)
	if entry[0]&(hasDeadline|fieldsExpire) == 0 {
		return due
	}
	_, end := sds.Bounds(entry[KeyOffset:])
	rest := entry[KeyOffset+end:]
	if entry[0]&hasDeadline != 0 {
		due, rest = min(int64(binary.LittleEndian.Uint64(rest)), hashtable.Latest), rest[deadlineSize:]
	}
	if entry[0]&fieldsExpire != 0 {
		due = min(due, hash.EarliestIn(rest))
	}
	return due
}

// Mark returns the bit that tells a snapshot whether it has written the entry.
func (o *Object) Mark() bool { return o.value.Block()[0]&markBit != 0 }

// SetMark sets or clears that bit.
func (o *Object) SetMark(on bool) { o.setFlag(markBit, on) }

// FieldsExpire reports whether the entry is marked as a hash with field deadlines.
func (o *Object) FieldsExpire() bool { return o.value.Block()[0]&fieldsExpire != 0 }

// SetFieldsExpire sets or clears that mark.
func (o *Object) SetFieldsExpire(on bool) { o.setFlag(fieldsExpire, on) }

func (o *Object) setFlag(bit byte, on bool) {
	flags := &o.value.Block()[0]
	if *flags &^= bit; on {
		*flags |= bit
	}
}

// SetDeadline sets, changes or removes the deadline.
func (o *Object) SetDeadline(deadline int64) {
	size := o.ValueSize()
	o.reshape(deadline, size, size)
}

// reshape lays the entry out for a deadline and a value size, keeping the start of the value.
func (o *Object) reshape(deadline int64, size, keep int) {
	from, to := sizeOfDeadline(o.Deadline()), sizeOfDeadline(deadline)
	o.value.SetStart(o.keyEnd)
	switch {
	case to < from:
		rest := o.value.Bytes()
		copy(rest, rest[from:from+keep])
		o.value.Resize(size, keep)
	case to > from:
		rest := o.value.Resize(to+size, keep)
		copy(rest[to:], rest[:keep])
	default:
		o.value.Resize(to+size, to+keep)
	}
	o.value.SetStart(o.keyEnd + to)
	o.putDeadline(deadline)
}

func (o *Object) putDeadline(deadline int64) {
	entry := o.value.Block()
	entry[0] &^= hasDeadline
	if deadline != NoDeadline {
		entry[0] |= hasDeadline
		binary.LittleEndian.PutUint64(entry[o.keyEnd:], uint64(deadline))
	}
}

func sizeOfDeadline(deadline int64) int {
	if deadline == NoDeadline {
		return 0
	}
	return deadlineSize
}
