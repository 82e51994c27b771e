package hash

import (
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// A Visitor is shown fields one by one. It must not change the hash.
type Visitor func(field, value []byte, deadline int64)

// Living returns how many fields Each visits. While any may be due, it has to count them.
func (h Hash) Living(now int64) (n int) {
	if h.Earliest() >= now {
		return h.Len()
	}
	h.Each(now, func(_, _ []byte, _ int64) { n++ })
	return n
}

// Each visits every field that is not due.
func (h Hash) Each(now int64, visit Visitor) {
	if h.isTable() {
		h.eachInTable(now, visit)
		return
	}
	p := h.pack()
	for _, body := p.Open(); len(body) > 0; {
		body = body[h.visitRecord(p, body, now, visit):]
	}
}

// eachInTable stays some way behind the table's own walk, which starts loading each entry as it
// comes to it. Entries lie all over memory, and this way many are on their way at once.
func (h Hash) eachInTable(now int64, visit Visitor) {
	const lag = 32
	var waiting [lag]arena.Ref
	t, seen := h.table(), uint(0)
	for ref := range t.All() {
		if seen >= lag {
			h.visitEntry(waiting[seen%lag], now, visit)
		}
		waiting[seen%lag] = ref
		seen++
	}
	for i := seen - min(seen, lag); i < seen; i++ {
		h.visitEntry(waiting[i%lag], now, visit)
	}
}

// Scan visits a few fields that are not due. It returns the next cursor, on the terms of
// hashtable.Table.Scan, and how many fields it met. A listpack is visited in one step.
func (h Hash) Scan(cursor uint64, now int64, visit Visitor) (next uint64, met int) {
	if !h.isTable() {
		h.Each(now, visit)
		return 0, h.Len()
	}
	var room [32]arena.Ref
	t := h.table()
	next, refs := t.Scan(cursor, room[:0])
	for _, ref := range refs {
		h.visitEntry(ref, now, visit)
	}
	return next, len(refs)
}

// visitRecord visits the record at the start of b unless it is due, and returns its size.
func (h Hash) visitRecord(p pack, b []byte, now int64, visit Visitor) int {
	field, size := listpack.Read(b)
	value, deadline, rest := p.readRest(b[size:])
	if deadline >= now {
		visit(field.Text(&h.v.Scratch[0]), value.Text(&h.v.Scratch[1]), deadline)
	}
	return size + rest
}

func (h Hash) visitEntry(ref arena.Ref, now int64, visit Visitor) {
	if field, deadline, rest := entry(h.v.Arena().Bytes(ref)).split(); deadline >= now {
		value, _ := listpack.Read(rest)
		visit(field, value.Text(&h.v.Scratch[1]), deadline)
	}
}
