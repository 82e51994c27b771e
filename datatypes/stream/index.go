package stream

import (
	"bytes"

	"miniredisd/internal/arena"
)

// An index is a B+tree of items in order of their keys. An item is a few words, of which the
// first two are its key. A page is one word of header and then its items:
//
//	inner page    | header | key, child | key, child | … |     each key is its child's least
//	leaf          | header | key, …     | key, …     | … |
//
// Streams grow at one end and shrink at the other, and two choices follow from that. The last page
// splits by starting an empty one, so pages are left full and not half full. And pages never
// merge: one that thins out moves to a smaller block, and an empty one is freed.
type index struct {
	root arena.Ref
	len  int
}

// A tree is an index that is open for use.
type tree struct {
	*index
	store
	byName bool // Its keys refer to records, and are in the order of those records' names.
}

// An item is a slice of a page, so it dangles after the next insertion or removal.
type item []uint64

func (it item) id() ID { return ID{it[0], it[1]} }

// ref returns the block that an inner item, or an item of the index of nodes, leads to.
func (it item) ref() arena.Ref { return arena.Ref(it[2]) }

// record returns the block that an item of an index by name stands for.
func (it item) record() arena.Ref { return arena.Ref(it[0]) }

// A key is what to look for: a name in an index by name, and an ID in any other.
type key struct {
	id   ID
	name []byte
}

const (
	fanout    = 64
	wordSize  = 8
	linkWords = 3
)

type pageHeader struct {
	count, width uint16 // of items, and words in each
	height       uint32 // zero for a leaf
}

type page struct {
	*pageHeader
	words []uint64
}

func (t tree) page(ref arena.Ref) page {
	block := t.Bytes(ref)
	return page{arena.View[pageHeader](block), arena.ViewSlice[uint64](block)[1:]}
}

func (p page) len() int                    { return int(p.count) }
func (p page) item(i int) item             { return p.items(i, i+1) }
func (p page) items(from, to int) []uint64 { return p.words[from*int(p.width) : to*int(p.width)] }
func (p page) sizeFor(count int) int       { return wordSize * (1 + count*int(p.width)) }

// rank returns how many items of a page are at or before a key.
func (t tree) rank(p page, k key) int {
	low, high := 0, p.len()
	for low < high {
		middle := (low + high) / 2
		var before bool
		if it := p.item(middle); t.byName {
			before = bytes.Compare(k.name, nameOf(t.Bytes(it.record()))) < 0
		} else {
			before = k.id.Less(it.id())
		}
		if before {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

func (t tree) matches(it item, k key) bool {
	if t.byName {
		return bytes.Equal(k.name, nameOf(t.Bytes(it.record())))
	}
	return k.id == it.id()
}

// floor returns the last item at or before a key, or nil.
func (t tree) floor(k key) item {
	for ref := t.root; ref != 0; {
		p := t.page(ref)
		rank := t.rank(p, k)
		if rank == 0 {
			break
		}
		if p.height == 0 {
			return p.item(rank - 1)
		}
		ref = p.item(rank - 1).ref()
	}
	return nil
}

// find returns the item with a key, or nil.
func (t tree) find(k key) item {
	if it := t.floor(k); it != nil && t.matches(it, k) {
		return it
	}
	return nil
}

// first returns the least item of an index that is not empty.
func (t tree) first() item {
	p := t.page(t.root)
	for p.height > 0 {
		p = t.page(p.item(0).ref())
	}
	return p.item(0)
}

// last returns the greatest item of an index that is not empty.
func (t tree) last() item {
	p := t.page(t.root)
	for p.height > 0 {
		p = t.page(p.item(p.len() - 1).ref())
	}
	return p.item(p.len() - 1)
}

// ascend visits the items from a key on, until visit returns false, and reports whether it never
// did. The zero key starts at the first. Nothing may be inserted or removed meanwhile.
func (t tree) ascend(from key, visit func(item) bool) bool {
	return t.root == 0 || t.ascendIn(t.root, from, visit)
}

func (t tree) ascendIn(ref arena.Ref, from key, visit func(item) bool) bool {
	p := t.page(ref)
	i := t.rank(p, from)
	if i > 0 && (p.height > 0 || t.matches(p.item(i-1), from)) {
		i--
	}
	for ; i < p.len(); i++ {
		if it := p.item(i); p.height == 0 && !visit(it) || p.height > 0 && !t.ascendIn(it.ref(), from, visit) {
			return false
		}
	}
	return true
}

// all visits every item, in order.
func (t tree) all(visit func(item) bool) { t.ascend(key{}, visit) }

// countPages returns the number of pages from one down. It reads no leaves but a lone root.
func (t tree) countPages(ref arena.Ref) int {
	p := t.page(ref)
	if p.height == 0 {
		return 1
	}
	count := 1 + p.len()
	for i := 0; p.height > 1 && i < p.len(); i++ {
		count += t.countPages(p.item(i).ref()) - 1
	}
	return count
}
