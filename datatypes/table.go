package datatypes

import (
	"fmt"

	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

// A TableHeader is the state of a hash table that owns its entries, each of which is one block.
// It holds no Go pointers, so it can live in a tail. The zero TableHeader is an empty table.
type TableHeader struct {
	hashtable.Header
	entryBytes int
}

// A Table is a TableHeader in use. It refers to the header in place, so it is void once the
// header's block has moved.
type Table struct {
	hashtable.Table
	header *TableHeader
}

// Open returns the table. Its entries have their keys at offset keyAt.
func (h *TableHeader) Open(heap *Heap, keyAt int) Table {
	return Table{hashtable.Table{Header: &h.Header, Arena: heap.Arena, Hasher: heap.Hasher, KeyAt: keyAt}, h}
}

// Alloc returns a block for an entry, which the caller fills and then inserts.
func (t *Table) Alloc(size int) (arena.Ref, []byte) {
	ref, block := t.Arena.Alloc(size)
	t.header.entryBytes += len(block)
	return ref, block
}

// Free frees an entry that has been removed or replaced.
func (t *Table) Free(ref arena.Ref) {
	t.header.entryBytes -= len(t.Arena.Bytes(ref))
	t.Arena.Free(ref)
}

// Delete removes an entry and frees it.
func (t *Table) Delete(hash uint64, ref arena.Ref) {
	t.Remove(hash, ref)
	t.Free(ref)
}

// Owned returns the total size of the buckets and the entries.
func (t *Table) Owned() int { return t.Footprint() + t.header.entryBytes }

// Unshare replaces the buckets and the entries with copies.
func (t *Table) Unshare() {
	header, shared := t.header.Header, t.Table
	shared.Header = &header
	*t.header = TableHeader{}
	for from := range shared.All() {
		entry := t.Arena.Bytes(from)
		ref, block := t.Alloc(len(entry))
		copy(block, entry)
		t.Insert(t.Hash(ref), ref)
	}
}

// FreeSome frees about FreeStep blocks, and reports whether any is left.
func (t *Table) FreeSome() (more bool) {
	var room [FreeStep]arena.Ref
	for freed := 0; freed < FreeStep; freed++ { // An empty bucket counts too.
		refs, more := t.Dismantle(room[:0])
		for _, ref := range refs {
			t.Free(ref)
		}
		if !more {
			return false
		}
		freed += len(refs)
	}
	return true
}

// Check verifies the table, and that Owned is true.
func (t *Table) Check() error {
	found := 0
	for ref := range t.All() {
		found += len(t.Arena.Bytes(ref))
	}
	if found != t.header.entryBytes {
		return fmt.Errorf("datatypes: a table's entries take %d bytes, but its header says %d", found, t.header.entryBytes)
	}
	return t.Table.Check()
}
