package zset

import (
	"errors"
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/datatypes/btree"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// A header is what a large set keeps in its value.
type header struct {
	table datatypes.TableHeader
	tree  btree.Header
}

// indexed is the layout of a large set. The table owns the entries.
type indexed struct {
	table datatypes.Table
	tree  btree.Tree
}

func (z ZSet) header() *header { return arena.View[header](z.v.Bytes()[1:]) }

func (z ZSet) indexed() indexed { return z.header().open(z.v.Heap) }

func (h *header) open(heap *datatypes.Heap) indexed {
	return indexed{h.table.Open(heap, btree.MemberAt), btree.Tree{Header: &h.tree, Arena: heap.Arena}}
}

// reindex builds the large layout from new copies of the members. It frees no entries, so it
// serves both a small set that must grow and a large one whose entries are another's.
func (z ZSet) reindex() {
	var h header
	x := h.open(z.v.Heap)
	for member, score := range z.all {
		x.insert(member, score)
	}
	z.setHeader(&h)
}

func (z ZSet) setHeader(h *header) {
	z.v.Resize(1+arena.SizeOf[header](), 0)[0] = layoutIndexed
	*z.header() = *h
}

// find returns a member's hash, and its entry or zero.
func (x *indexed) find(member []byte) (hash uint64, ref arena.Ref) {
	hash = x.table.Hasher.Sum(member)
	return hash, x.table.Find(hash, member)
}

func (x *indexed) prefetch(hint *datatypes.Hint) (more bool) { return hint.InTable(&x.table.Table) }

// newEntry puts a new member in the table, but not yet in the tree.
func (x *indexed) newEntry(hash uint64, member []byte, score float64) arena.Ref {
	ref, block := x.table.Alloc(btree.MemberAt + sds.Size(len(member)))
	btree.Entry(block).SetScore(score)
	sds.Put(block[btree.MemberAt:], member)
	x.table.Insert(hash, ref)
	return ref
}

func (x *indexed) insert(member []byte, score float64) {
	x.tree.Insert(x.newEntry(x.table.Hasher.Sum(member), member, score))
}

// delete frees an entry that is out of the tree.
func (x *indexed) delete(ref arena.Ref) { x.table.Delete(x.table.Hash(ref), ref) }

func (x *indexed) scan(cursor uint64, visit func(member []byte, score float64)) (next uint64) {
	var room [32]arena.Ref
	next, refs := x.table.Scan(cursor, room[:0])
	for _, ref := range refs {
		entry := x.tree.Entry(ref)
		visit(entry.Member(), entry.Score())
	}
	return next
}

func (x *indexed) pick(pick datatypes.Pick, visit func(member []byte, score float64)) {
	pick.Entries(&x.table.Table, func(ref arena.Ref) {
		entry := x.tree.Entry(ref)
		visit(entry.Member(), entry.Score())
	})
}

func (x *indexed) check() error {
	if err := errors.Join(x.table.Check(), x.tree.Check()); err != nil {
		return err
	}
	shared := 0
	x.tree.Walk(0, x.tree.Len(), false, func(entry btree.Entry) bool {
		if _, ref := x.find(entry.Member()); ref != 0 && &x.tree.Entry(ref)[0] == &entry[0] {
			shared++
		}
		return true
	})
	if shared != x.table.Len() || shared != x.tree.Len() {
		return fmt.Errorf("zset: the table has %d entries and the tree %d, but they share %d", x.table.Len(), x.tree.Len(), shared)
	}
	return nil
}
