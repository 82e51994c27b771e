package stream

import (
	"encoding/binary"
	"math"
	"math/bits"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// A node is a run of entries, up to the end of its block. See the package comment for its layout.
type node []byte

type nodeHeader struct {
	base, top  ID     // of the first and the latest entry that were put in it, deleted or not
	start, end uint32 // of the entries
	names      uint32 // how many field names lie between the header and the entries
	live       uint32 // entries in it now
	added      uint32 // entries ever put in it
	weight     uint32 // see weight.go
}

const (
	nodeHeaderSize = 56
	// longEntry is the last byte of an entry whose size is in the four bytes before.
	longEntry = math.MaxUint8
)

func (n node) header() *nodeHeader { return arena.View[nodeHeader](n) }
func (n node) start() int          { return int(n.header().start) }
func (n node) end() int            { return int(n.header().end) }

// idAt returns the ID of the entry at an offset, and the offsets of its body and of the next entry.
// An entry that has its own field names is marked as such.
func (n node) idAt(at int) (id ID, body, next int, marked bool) {
	head, body := n.uvarint(at)
	id.Ms, body = n.uvarint(body)
	id.Seq, body = n.uvarint(body)
	id.Ms += n.header().base.Ms
	end := body + int(head>>1)
	return id, body, end + trailerSize(end-at), head&1 != 0
}

func (n node) uvarint(at int) (value uint64, next int) {
	for shift := 0; ; shift += 7 {
		b := n[at]
		at++
		value |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return value, at
		}
	}
}

// entryAt returns the entry at an offset, and the offset of the next.
func (n node) entryAt(at int) (e Entry, next int) {
	id, body, next, marked := n.idAt(at)
	if !marked {
		return Entry{id, int(n.header().names), n[nodeHeaderSize:], n[body:]}, next
	}
	fields, body := n.uvarint(body)
	return Entry{id, int(fields), nil, n[body:]}, next
}

// before returns the offset of the entry that ends at an offset.
func (n node) before(at int) int {
	size := int(n[at-1])
	if size == longEntry {
		size = int(binary.LittleEndian.Uint32(n[at-5:]))
	}
	return at - size - trailerSize(size)
}

// seek returns the offset of the first entry at or after an ID, or the end if there is none. It
// starts from the end that seems nearer, which for a reader that keeps up is the back.
func (n node) seek(id ID) int {
	h := n.header()
	start, end := int(h.start), int(h.end)
	switch {
	case !h.base.Less(id):
		return start
	case h.top.Less(id):
		return end
	case (ID{id.Ms - h.base.Ms, id.Seq - h.base.Seq}).Less(ID{h.top.Ms - id.Ms, h.top.Seq - id.Seq}):
		for start < end {
			found, _, next, _ := n.idAt(start)
			if !found.Less(id) {
				break
			}
			start = next
		}
		return start
	}
	for end > start {
		previous := n.before(end)
		if found, _, _, _ := n.idAt(previous); found.Less(id) {
			break
		}
		end = previous
	}
	return end
}

// cut removes the count entries that lie between two offsets.
func (n node) cut(from, to, count int) {
	h := n.header()
	copy(n[from:], n[to:h.end])
	h.end -= uint32(to - from)
	h.live -= uint32(count)
}

func trailerSize(entrySize int) int {
	if entrySize < longEntry {
		return 1
	}
	return 5
}

func uvarintSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// An Entry is an ID and its fields, in place. It dangles after the next change to the entries.
type Entry struct {
	ID     ID
	Fields int // how many are left to read

	names []byte // nil if they alternate with the values
	body  []byte
}

// Next reads a field. What is stored as a number is spelled out in room.
func (e *Entry) Next(room *[2]datatypes.Digits) (name, value []byte) {
	e.Fields--
	if e.names == nil {
		name, e.body = readText(e.body, &room[0])
	} else {
		name, e.names = readText(e.names, &room[0])
	}
	value, e.body = readText(e.body, &room[1])
	return name, value
}

// NextValue is Next for a reader that needs no names, or numbers spelled out. The two cannot be
// mixed on one entry.
func (e *Entry) NextValue() listpack.Element {
	if e.Fields--; e.names == nil {
		e.body = e.body[listpack.Skip(e.body):]
	}
	value, size := listpack.Read(e.body)
	e.body = e.body[size:]
	return value
}

func readText(b []byte, room *datatypes.Digits) (text, rest []byte) {
	e, size := listpack.Read(b)
	return e.Text(room), b[size:]
}
