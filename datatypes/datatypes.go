// Package datatypes is the contract between the collection types in its subpackages and whatever
// stores them. The types know nothing of keys, clients or replies.
//
// A collection lives in a Value: the tail of an arena block, whose head is someone else's. A
// small collection is wholly in the tail, and so shares one allocation with its key. A large one
// keeps a header there, and owns further blocks.
//
// Each type has a handle that wraps a *Value and nothing else, so making one costs nothing:
//
//	hash.Create(v)    makes v an empty hash
//	hash.Of(v)        is the hash in v
package datatypes

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// A Heap is what all the values of a dataset share.
type Heap struct {
	Arena  *arena.Arena
	Hasher *hashtable.Hasher
}

// A Value is the place where a collection lives.
type Value struct {
	arena.Tail
	Heap *Heap

	// Scratch is room to spell out elements that are stored as numbers. Such text is valid until
	// the next element is read from the same Value.
	Scratch [2]Digits
}

// Digits is room for the text of any 64-bit integer.
type Digits [len("-9223372036854775808")]byte

// NewValue returns a Value in a block of its own, for using a collection without a keyspace.
func NewValue(heap *Heap) *Value {
	v := &Value{Heap: heap}
	ref, _ := heap.Arena.Alloc(0)
	v.Open(heap.Arena, ref, 0, nil)
	return v
}

// A Collection is what every type can do.
type Collection interface {
	// Len returns the number of elements.
	Len() int
	// Spent reports whether its key should be deleted, as most types' is with the last element.
	Spent() bool
	// Encoding returns the name that OBJECT ENCODING gives to the current layout.
	Encoding() string

	// Size returns how many bytes of the tail are in use. Copying them to another tail moves the
	// collection, so no block may refer back to the tail.
	Size() int
	// Owned returns the total size of the other blocks that it owns, in constant time.
	Owned() int
	// Unshare replaces those blocks with copies, once the tail has been copied from a collection
	// that lives on.
	Unshare()
	// FreeSome frees about FreeStep of those blocks, and reports whether any is left. From the
	// first call on, only FreeSome and Size may be used.
	FreeSome() (more bool)
	// Relocate moves those blocks off the pages that are draining, from a cursor on and until the
	// drain's step is spent, and reports whether to call it again. It leaves the tail where it is.
	Relocate(d *arena.Drain, at *Cursor) (more bool)

	// Prefetch starts loading what an operation will need, and reports whether to call it again
	// once that has arrived. It changes nothing but the hint.
	Prefetch(hint *Hint) (more bool)

	// Check verifies the layout, and that Owned is true.
	Check() error
}

// FreeStep is the number of blocks that take a few microseconds to free.
const FreeStep = 128

// A Cursor is how far Relocate has come. It starts at zero, and what it means is up to the type.
//
// Clients change a collection between calls, or replace it with another. So a cursor holds
// positions and names, never references: at worst it makes Relocate pass over some blocks.
type Cursor struct {
	Stage int
	At    [2]uint64
	Names [2][]byte
}

// A Hint carries one operation through the rounds of Prefetch.
type Hint struct {
	Member []byte // what the operation looks for; nil if nothing in particular
	Round  int    // counts from zero

	// These are for the collection to use, and start at zero.
	Hash uint64
	Ref  arena.Ref
}

// InTable does the two rounds that load the member's bucket and entry. After the second, Ref is
// the entry that is probably the member, or zero.
func (h *Hint) InTable(t *hashtable.Table) (more bool) {
	if h.Member == nil {
		return false
	}
	if h.Round == 0 {
		h.Hash = t.Hasher.Sum(h.Member)
		t.PrefetchBucket(h.Hash)
		return true
	}
	h.Ref = t.PrefetchEntry(h.Hash)
	return false
}

// PackLimits say how large a collection may be and still be a listpack.
type PackLimits struct {
	Entries int   // members, or pairs
	Value   int64 // bytes in any one string
}
