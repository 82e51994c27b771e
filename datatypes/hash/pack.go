package hash

import (
	"encoding/binary"
	"errors"
	"fmt"

	"miniredisd/datatypes/listpack"
)

// A pack is a hash that is a listpack or a listpackex.
type pack struct {
	listpack.Pack
	stride int // elements in a record
}

const (
	pair   = 2
	triple = 3
)

// A record is the elements that a pack has for one field.
type record struct {
	field, value listpack.Element
	deadline     int64
}

func (h Hash) pack() pack {
	skip := int(h.layout()) // 0 for pairs and 1 for triples
	return pack{listpack.Pack{Tail: &h.v.Tail, At: skip}, pair + skip}
}

func (h Hash) createTriples() {
	h.v.Bytes()[0] = byte(layoutTriples)
	h.pack().Create()
}

func (p pack) len() int { return p.fieldsIn(p.Len()) }

// fieldsIn is elements/stride, without the cost of dividing by a variable.
func (p pack) fieldsIn(elements int) int {
	if p.stride == pair {
		return elements / pair
	}
	return elements / triple
}

// read returns the record at the start of b, and its size.
func (p pack) read(b []byte) (r record, size int) {
	r.field, size = listpack.Read(b)
	var rest int
	r.value, r.deadline, rest = p.readRest(b[size:])
	return r, size + rest
}

// readRest reads what follows a field.
func (p pack) readRest(b []byte) (value listpack.Element, deadline int64, size int) {
	value, size = listpack.Read(b)
	if p.stride == pair {
		return value, Never, size
	}
	stored, width := listpack.Read(b[size:])
	if deadline, _ = stored.Int(); deadline == 0 {
		deadline = Never
	}
	return value, deadline, size + width
}

// storedDeadline writes Never as zero, which takes one byte.
func storedDeadline(deadline int64) listpack.Element {
	if deadline == Never {
		return listpack.Int(0)
	}
	return listpack.Int(deadline)
}

// earliestTriple returns the first deadline of a listpackex.
func earliestTriple(tail []byte) int64 {
	count, countWidth := binary.Uvarint(tail[1:])
	if count == 0 {
		return Never
	}
	_, sizeWidth := binary.Uvarint(tail[1+countWidth:])
	first, _ := pack{stride: triple}.read(tail[1+countWidth+sizeWidth:])
	return first.deadline
}

// locate returns the elements' bytes and the offset of a field's record in them, or -1.
func (p pack) locate(field []byte) (body []byte, at int) {
	_, body = p.Open()
	return body, listpack.Find(body, listpack.Of(field), p.stride)
}

func (p pack) find(field []byte) (value listpack.Element, deadline int64, found bool) {
	body, at := p.locate(field)
	if at < 0 {
		return value, Never, false
	}
	value, deadline, _ = p.readRest(body[at+listpack.Skip(body[at:]):])
	return value, deadline, true
}

// set is Hash.Set. It also returns the number of fields afterwards.
func (p pack) set(field []byte, value listpack.Element, deadline int64) (added bool, fields int) {
	elements, body := p.Open()
	name := listpack.Of(field)
	at := listpack.Find(body, name, p.stride)
	if at < 0 {
		p.insert(record{name, value, orKept(deadline, Never)})
		return true, p.fieldsIn(elements) + 1
	}

	valueAt := at + listpack.Skip(body[at:])
	if listpack.Skip(body[valueAt:]) == value.Size() {
		value.Put(body[valueAt:])
	} else {
		p.Splice(valueAt, 1, value)
	}
	if p.stride == triple && deadline != Keep {
		p.setDeadlineAt(at, deadline)
	}
	return false, p.fieldsIn(elements)
}

func (p pack) insert(r record) {
	_, body := p.Open()
	if p.stride == pair {
		p.Splice(len(body), 0, r.field, r.value)
		return
	}
	p.Splice(p.placeFor(body, r.deadline), 0, r.field, r.value, storedDeadline(r.deadline))
}

// placeFor returns where a record goes: before the first that is no earlier or, if it has no
// deadline, at the end.
func (p pack) placeFor(body []byte, deadline int64) int {
	if deadline == Never {
		return len(body)
	}
	at, _ := p.before(body, deadline)
	return at
}

// before returns the size and the number of the records whose deadlines are before a time.
func (p pack) before(body []byte, time int64) (size, records int) {
	for ; size < len(body); records++ {
		r, n := p.read(body[size:])
		if r.deadline >= time {
			break
		}
		size += n
	}
	return size, records
}

// setDeadlineAt moves the record at an offset to the place for a deadline, and gives it that.
func (p pack) setDeadlineAt(at int, deadline int64) {
	_, body := p.Open()
	r, size := p.read(body[at:])
	if r.deadline == Never && deadline == Never {
		return
	}

	var room [160]byte // enough for any record, under the default limits
	moving := append(room[:0], body[at:at+size]...)
	to := p.placeFor(body, deadline)
	if to > at {
		to -= size
		copy(body[at:to], body[at+size:])
	} else {
		copy(body[to+size:], body[to:at])
	}
	copy(body[to:], moving)
	p.Splice(to+size-storedDeadline(r.deadline).Size(), 1, storedDeadline(deadline))
}

func (p pack) delete(field []byte) bool {
	_, at := p.locate(field)
	if at >= 0 {
		p.Splice(at, p.stride)
	}
	return at >= 0
}

func (h Hash) expirePacked(now int64, going func(field []byte)) (removed int) {
	p := h.pack()
	_, body := p.Open()
	size, removed := p.before(body, now)
	for due := body[:size]; len(due) > 0; {
		r, n := p.read(due)
		going(r.field.Text(&h.v.Scratch[0]))
		due = due[n:]
	}
	if removed > 0 {
		p.Splice(0, removed*p.stride)
	}
	return removed
}

func (p pack) check() error {
	if err := p.Check(); err != nil {
		return err
	}
	elements, body := p.Open()
	if elements%p.stride != 0 {
		return fmt.Errorf("hash: %d elements do not make records of %d", elements, p.stride)
	}
	for at, previous := 0, int64(0); at < len(body); {
		r, size := p.read(body[at:])
		if listpack.Find(body, r.field, p.stride) != at {
			return errors.New("hash: a field is there twice")
		}
		if r.deadline < previous {
			return fmt.Errorf("hash: deadline %d follows %d", r.deadline, previous)
		}
		at, previous = at+size, r.deadline
	}
	return nil
}
