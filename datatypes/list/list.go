// Package list is a sequence of strings that is cheap to change at both ends.
//
// # Glossary
//
//   - A run is elements end to end in one block, with room to grow on both sides.
//   - A node is a run in a block of its own.
//   - The directory is the array that describes a large list's nodes, in order.
//   - An element's weight is the number of bytes that Redis's listpack would spend on it.
//
// # Layout
//
// A small list ("listpack") is one run, in the tail of its key's block:
//
//	| count | weight | start | size | room | element | element | … | room |
//
// A large list ("quicklist") has a header there, and a chain of nodes of up to 8 KB:
//
//	| mark | count | weight | owned | directory | first | nodes |
//	                                    |
//	               | room | node 0 | node 1 | node 2 | room |     block, count, bounds
//	                          |        |        |
//	    | room | elements |<--+        |        +-->| elements | room |
//	                                   +-->| elements, perhaps compressed |
//
// No node is empty. The weights serve only to change between the two layouts when Redis would.
//
// # Why
//
// Redis keeps a listpack flush with the start of its allocation, so a push or pop at the head
// moves up to 8 KB. A run that has room on both sides moves only when that is used up, and then
// takes room in proportion to its size.
//
// Redis spends a second byte on each element in order to walk backwards. A run does that with
// the one byte that a string needs anyway: see listpack.Cursor.
//
// Redis links its nodes, so finding an index takes a cache miss for each node on the way. Adding
// up the counts in an array is many times quicker, and leaves one reference to each block.
package list

import (
	"math"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// A List is a handle on a list. The strings that it returns are valid until it is next used, and
// must be copied to be given back to it.
type List struct{ v *datatypes.Value }

// An End is one of a list's two.
type End uint8

// The ends.
const (
	Left  End = iota // the head, where index 0 is
	Right            // the tail
)

// small is the header of a small list. Its run follows.
type small struct{ count, weight, start, size uint16 }

// large is the header of a large list.
type large struct {
	mark                 uint16 // largeMark, where a small list has its count
	count, weight, owned int
	directory            arena.Ref
	first, nodes         int // which of the directory's slots are in use
}

const largeMark = math.MaxUint16

// Create makes v an empty list.
func Create(v *datatypes.Value) List {
	size := arena.SizeOf[small]() + 1 // An empty run is one joint.
	clear(v.Resize(size, 0)[:size])
	return List{v}
}

// Of returns the list in v.
func Of(v *datatypes.Value) List { return List{v} }

func (l List) small() *small { return arena.View[small](l.v.Bytes()) }
func (l List) large() *large { return arena.View[large](l.v.Bytes()) }
func (l List) isSmall() bool { return l.small().count != largeMark }

// Len returns the number of elements.
func (l List) Len() int {
	if n := l.small().count; n != largeMark {
		return int(n)
	}
	return l.large().count
}

// Spent reports whether the list is empty.
func (l List) Spent() bool { return l.Len() == 0 }

// Encoding returns Redis's name for the layout.
func (l List) Encoding() string {
	if l.isSmall() {
		return "listpack"
	}
	return "quicklist"
}

// Size returns how many bytes of the tail are in use.
func (l List) Size() int {
	if l.isSmall() {
		return arena.SizeOf[small]() + int(l.small().start) + int(l.small().size) + 1
	}
	return arena.SizeOf[large]()
}

// Owned returns the total size of the nodes and the directory.
func (l List) Owned() int {
	if l.isSmall() {
		return 0
	}
	return l.large().owned
}

// Unshare replaces the directory and the nodes with copies.
func (l List) Unshare() {
	if l.isSmall() {
		return
	}
	a := l.v.Arena()
	clone := func(ref *arena.Ref) {
		original := a.Bytes(*ref)
		var block []byte
		*ref, block = a.Alloc(len(original))
		copy(block, original)
	}
	clone(&l.large().directory)
	for i := range l.nodes() {
		clone(&l.node(i).ref)
	}
}

// FreeSome frees some nodes, and the directory after the last. It reports whether any is left.
func (l List) FreeSome() (more bool) {
	if l.isSmall() {
		return false
	}
	h := l.large()
	for range min(h.nodes, datatypes.FreeStep) {
		l.free(l.node(h.nodes - 1).ref)
		h.nodes--
	}
	if h.nodes == 0 && h.directory != 0 {
		l.free(h.directory)
		h.directory = 0
	}
	return h.nodes > 0
}

// Prefetch starts loading a directory if it is short. A long one starts with room, and asking for
// memory that was never touched costs more than the rest of a push.
func (l List) Prefetch(*datatypes.Hint) (more bool) {
	const shortDirectory = 4
	if !l.isSmall() && l.large().nodes <= shortDirectory {
		l.v.Arena().Prefetch(l.large().directory)
	}
	return false
}

// alloc and free keep count of what a large list owns.
func (l List) alloc(size int) (arena.Ref, []byte) {
	ref, block := l.v.Arena().Alloc(size)
	l.large().owned += len(block)
	return ref, block
}

func (l List) free(ref arena.Ref) {
	l.large().owned -= len(l.v.Arena().Bytes(ref))
	l.v.Arena().Free(ref)
}
