// Package arena holds the dataset outside the Go heap.
//
// # Glossary
//
//   - A block is one allocation.
//   - A class is one of the sizes that requests are rounded up to.
//   - A page is a run of memory cut into blocks of one class.
//   - A reference (Ref) names a block in five bytes: its page's number and its place in the page.
//
// # Design
//
//	Ref          page table              page (64 KB, class of 34 bytes)
//	+------+--+  +----------------+      +------+------+------+------+--------------+
//	| page |  |->| memory, 34     |----->| used | free | used | free | never used   |
//	+------+--+  +----------------+      +------+--^---+------+--|---+--------------+
//	        slot                                   +-------------+ free list
//
// A Go map of strings costs several heap objects a key, each rounded up, each with pointers that
// the collector must follow, and the heap then doubles between collections. Blocks hold
// references where those objects would hold pointers, so the collector has nothing to trace, a
// link takes five bytes and not eight, and the count of bytes in use is exact.
//
// A block has no header: its size is its page's class. A free block holds the number of the next
// free block in its page. A page whose last block is freed goes back to its source, and from
// there to the operating system. One live block is enough to keep a page, so sparse pages are
// drained: their blocks are moved to fuller ones (drain.go).
//
// An arena is not safe for concurrent use. A slice of a block dangles once the block is freed.
package arena

import (
	"encoding/binary"
	"unsafe"

	"miniredisd/internal/cpu"
	"miniredisd/internal/invariants"
)

// An Arena allocates blocks.
type Arena struct {
	// The page table is in two parts. The one that every lookup reads is flat and small enough
	// for the cache. The other is in chunks, so that it is never copied as it grows. Page 0 is
	// never used: the zero Ref means none.
	pages  []page
	states []*[stateChunk]pageState
	vacant []pageID // numbers of pages that have gone back to the source

	classes []classState
	source  source

	used, reserved int64
	idle           int64 // bytes of empty pages that the source has not returned to the system
	draining       int   // pages
	drained        int64 // bytes of the pages that have been emptied while draining
}

type pageID uint32

const stateChunk = 64

type page struct {
	start     unsafe.Pointer
	blockSize int
}

type pageState struct {
	span       span
	prev, next pageID // neighbours among the pages of its class that have room
	class      uint16
	capacity   uint16
	live       uint16
	touched    uint16 // blocks from here on have never been used
	firstFree  uint16 // head of the free list, which has touched-live blocks
	draining   bool   // It is in no list, and takes no new blocks.
}

func (s *pageState) isOpen() bool { return s.live < s.capacity && !s.draining }

type classState struct {
	open  pageID // first of the pages that have room
	pages uint32
	room  int64 // bytes of free blocks, in all its pages
}

// New returns an arena over mapped memory. Where the system has none, or the race detector
// (which cannot see it) is on, it is the same as NewOnHeap.
func New() *Arena { return newArena(systemSource()) }

// NewOnHeap returns an arena whose pages are byte slices. It starts smaller and faster than a
// mapped one, and needs no Close.
func NewOnHeap() *Arena { return newArena(heapSource{}) }

// Sibling returns a new arena of the same kind.
func (a *Arena) Sibling() *Arena {
	if a.OnHeap() {
		return NewOnHeap()
	}
	return New()
}

// OnHeap reports whether the pages are part of the Go heap.
func (a *Arena) OnHeap() bool {
	_, onHeap := a.source.(heapSource)
	return onHeap
}

func newArena(s source) *Arena {
	return &Arena{pages: make([]page, 1), states: []*[stateChunk]pageState{{}}, source: s}
}

// Bytes returns the whole of a block, which may be longer than was asked for.
func (a *Arena) Bytes(ref Ref) []byte {
	p := a.pages[ref.page()]
	return unsafe.Slice((*byte)(unsafe.Add(p.start, ref.slot()*p.blockSize)), p.blockSize)
}

// Prefetch starts loading a block into the cache. The processor follows a long one by itself
// once it is being read, so this asks for only the start of it.
func (a *Arena) Prefetch(ref Ref) {
	const most = 256
	p := a.pages[ref.page()]
	cpu.Prefetch(unsafe.Add(p.start, ref.slot()*p.blockSize), min(p.blockSize, most))
}

// Alloc returns a block of at least size bytes. Its contents are arbitrary.
func (a *Arena) Alloc(size int) (Ref, []byte) {
	class := classOf(size)
	if class >= len(a.classes) || a.classes[class].open == 0 {
		a.addPage(class)
	}
	id := a.classes[class].open
	state := a.state(id)

	reuse := state.live < state.touched
	slot := state.touched
	if reuse {
		slot = state.firstFree
	}
	ref := makeRef(id, slot)
	block := a.Bytes(ref)
	if reuse {
		state.firstFree = binary.LittleEndian.Uint16(block)
	} else {
		state.touched++
	}

	state.live++
	if state.live == state.capacity {
		a.unlink(id)
	}
	a.used += int64(len(block))
	a.classes[class].room -= int64(len(block))
	invariants.Poison(block)
	return ref, block
}

// Zero clears part of a block. Where the system can, a long part is not touched, so that a vast
// bitmap or filter takes neither time nor memory until it is used.
func (a *Arena) Zero(b []byte) {
	const long = 4 << 20
	if len(b) < long {
		clear(b)
		return
	}
	a.source.zero(b)
}

// Free gives a block back.
func (a *Arena) Free(ref Ref) {
	id, block := ref.page(), a.Bytes(ref)
	state := a.state(id)
	invariants.Poison(block)
	binary.LittleEndian.PutUint16(block, state.firstFree)
	state.firstFree = uint16(ref.slot())
	a.used -= int64(len(block))
	a.classes[state.class].room += int64(len(block))

	if state.live == state.capacity && !state.draining {
		a.link(id)
	}
	state.live--
	if state.live > 0 {
		return
	}
	// A small class keeps its last open page, or one key that comes and goes would take and
	// return a page each time.
	if lastOpen := state.prev == 0 && state.next == 0; !lastOpen || state.draining || len(block) > maxSmall {
		a.removePage(id)
	}
}

// Used returns the total size of the blocks in use.
func (a *Arena) Used() int64 { return a.used }

// Reserved returns the total size of the pages that those blocks lie in.
func (a *Arena) Reserved() int64 { return a.reserved }

// Resident returns Reserved plus the empty pages that have yet to be returned to the system. The
// system may count less, since memory that has never been written to takes none.
func (a *Arena) Resident() int64 { return a.reserved + a.idle }

// Age marks for Trim the empty pages that nobody has needed since the last call.
func (a *Arena) Age() { a.source.age() }

// Trim returns a bounded amount of aged memory to the system, and reports whether more is left.
func (a *Arena) Trim() bool {
	returned, more := a.source.trim()
	a.idle -= returned
	return more
}

// TrimTo returns empty pages to the system, whatever their age, until Resident is within a limit
// or none is left.
func (a *Arena) TrimTo(limit int64) {
	for a.idle > 0 && a.Resident() > limit {
		a.source.hasten()
		a.Trim()
	}
}

// Close frees all memory. The arena and its blocks must not be used afterwards.
func (a *Arena) Close() {
	a.source.close()
	*a = Arena{}
}

func (a *Arena) state(id pageID) *pageState { return &a.states[id/stateChunk][id%stateChunk] }

// usable returns the total size of a page's blocks, free or not.
func (a *Arena) usable(id pageID) int64 {
	return int64(a.state(id).capacity) * int64(a.pages[id].blockSize)
}

func (a *Arena) addPage(class int) {
	if missing := class + 1 - len(a.classes); missing > 0 {
		a.classes = append(a.classes, make([]classState, missing)...)
	}
	blockSize := sizeOfClass(class)
	s, wasIdle := a.source.take(blockSize, int(a.classes[class].pages))
	if wasIdle {
		a.idle -= int64(len(s.memory))
	}

	var id pageID
	if n := len(a.vacant); n > 0 {
		id, a.vacant = a.vacant[n-1], a.vacant[:n-1]
	} else {
		id = pageID(len(a.pages))
		a.pages = append(a.pages, page{})
		if id%stateChunk == 0 {
			a.states = append(a.states, new([stateChunk]pageState))
		}
	}
	if id >= maxPages {
		panic("arena: out of page numbers")
	}
	a.pages[id] = page{start: unsafe.Pointer(&s.memory[0]), blockSize: blockSize}
	*a.state(id) = pageState{span: s, class: uint16(class), capacity: uint16(len(s.memory) / blockSize)}
	a.classes[class].pages++
	a.classes[class].room += a.usable(id)
	a.reserved += int64(len(s.memory))
	a.link(id)
}

func (a *Arena) removePage(id pageID) {
	state := a.state(id)
	size := int64(len(state.span.memory))
	if state.draining {
		a.draining--
		a.drained += size
	} else {
		a.unlink(id)
	}
	a.classes[state.class].pages--
	a.classes[state.class].room -= a.usable(id)
	a.reserved -= size
	if kept := a.source.give(state.span); kept {
		a.idle += size
	}
	a.pages[id], *state = page{}, pageState{}
	a.vacant = append(a.vacant, id)
}

// link puts a page first among those with room, where the next allocation will find it while
// its memory is still in the cache.
func (a *Arena) link(id pageID) {
	state := a.state(id)
	class := &a.classes[state.class]
	state.prev, state.next = 0, class.open
	if class.open != 0 {
		a.state(class.open).prev = id
	}
	class.open = id
}

func (a *Arena) unlink(id pageID) {
	state := a.state(id)
	if state.prev == 0 {
		a.classes[state.class].open = state.next
	} else {
		a.state(state.prev).next = state.next
	}
	if state.next != 0 {
		a.state(state.next).prev = state.prev
	}
}
