package hash

import (
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// A header is what the tail of a hashtable holds after its first byte.
type header struct {
	datatypes.TableHeader

	volatile         int   // fields that have a deadline
	earliest, latest int64 // no deadline lies outside these, but they may be wider than need be
	sweepAt          int   // the cursor of ExpireSome
}

// A table is a hash that is a hashtable. It is valid until the tail moves.
type table struct {
	datatypes.Table
	head *header
}

func tableSize() int { return 1 + arena.SizeOf[header]() }

func headerIn(tail []byte) *header { return arena.View[header](tail[1:]) }

func (h Hash) header() *header { return headerIn(h.v.Bytes()) }

func (h Hash) table() (t table) {
	t.head = h.header()
	t.Table = t.head.Open(h.v.Heap, 0)
	t.DeadlineOf = deadlineOf
	return t
}

func (h Hash) createTable() {
	h.v.Resize(tableSize(), 0)[0] = byte(layoutTable)
	*h.header() = header{earliest: Never}
}

func (t *table) entry(ref arena.Ref) entry { return t.Arena.Bytes(ref) }

// locate returns a field's hash and its entry, or zero.
func (t *table) locate(field []byte) (hash uint64, ref arena.Ref) {
	hash = t.Hasher.Sum(field)
	return hash, t.Find(hash, field)
}

func (t *table) find(field []byte) (value listpack.Element, deadline int64, found bool) {
	_, ref := t.locate(field)
	if ref == 0 {
		return value, Never, false
	}
	_, value, deadline = t.entry(ref).read()
	return value, deadline, true
}

func (t *table) set(field []byte, value listpack.Element, deadline int64) (added bool) {
	hash, ref := t.locate(field)
	if ref == 0 {
		deadline = orKept(deadline, Never)
		t.Insert(hash, t.newEntry(field, value, deadline))
		t.changeDeadline(hash, Never, deadline)
		return true
	}
	t.rewrite(hash, ref, field, value, deadline)
	return false
}

// rewrite gives an entry a value and a deadline. The value may be the entry's own, because it is
// written in place only if it starts where the old one did.
func (t *table) rewrite(hash uint64, ref arena.Ref, field []byte, value listpack.Element, deadline int64) {
	e := t.entry(ref)
	old := deadlineOf(e)
	deadline = orKept(deadline, old)
	if arena.BlockSize(entrySize(field, value, deadline)) == len(e) && (old == Never) == (deadline == Never) {
		e.write(field, value, deadline)
	} else {
		t.Replace(hash, ref, t.newEntry(field, value, deadline))
		t.Free(ref)
	}
	t.changeDeadline(hash, old, deadline)
}

func (t *table) newEntry(field []byte, value listpack.Element, deadline int64) arena.Ref {
	ref, block := t.Alloc(entrySize(field, value, deadline))
	entry(block).write(field, value, deadline)
	return ref
}

// changeDeadline keeps the header and the table's own bounds in step with a field's deadline.
func (t *table) changeDeadline(hash uint64, from, to int64) {
	if from == to {
		return
	}
	t.countDeadline(from, to)
	t.NoteDeadline(hash, to)
}

func (t *table) countDeadline(from, to int64) {
	head := t.head
	if from != Never {
		if head.volatile--; head.volatile == 0 {
			head.earliest, head.latest = Never, 0
		}
	}
	if to != Never {
		head.volatile++
		head.earliest, head.latest = min(head.earliest, to), max(head.latest, to)
	}
}

func (t *table) delete(field []byte) bool {
	hash, ref := t.locate(field)
	if ref != 0 {
		t.remove(hash, ref)
	}
	return ref != 0
}

func (t *table) remove(hash uint64, ref arena.Ref) {
	t.changeDeadline(hash, deadlineOf(t.entry(ref)), Never)
	t.Delete(hash, ref)
}

// expireSome removes what is due in one segment.
func (t *table) expireSome(now int64, going func(field []byte)) (removed int) {
	var room [64]arena.Ref
	var due []arena.Ref
	t.head.sweepAt, due = t.Sweep(t.head.sweepAt, now, room[:0])
	for _, ref := range due {
		going(t.Key(ref))
		t.remove(t.Hash(ref), ref)
	}
	if t.head.volatile > 0 {
		t.head.earliest = t.Earliest()
	}
	return len(due)
}

func (t *table) check() error {
	if err := t.Check(); err != nil {
		return err
	}
	head := t.head
	volatile := 0
	for ref := range t.All() {
		field, deadline, _ := t.entry(ref).split()
		if deadline == Never {
			continue
		}
		volatile++
		if deadline < head.earliest || deadline > head.latest {
			return fmt.Errorf("hash: %q is due at %d, outside the bounds of %+v", field, deadline, *head)
		}
	}
	if volatile != head.volatile || (volatile == 0) != (head.earliest == Never) {
		return fmt.Errorf("hash: found %d deadlines, but the header is %+v", volatile, *head)
	}
	return nil
}
