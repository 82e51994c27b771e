package stream

import (
	"math"
	"strconv"
)

// An ID names an entry: a time in milliseconds, and a number that orders entries of the same time.
// No entry has the zero ID.
type ID struct{ Ms, Seq uint64 }

// MaxID returns the greatest ID.
func MaxID() ID { return ID{math.MaxUint64, math.MaxUint64} }

// Less reports whether id comes before other.
func (id ID) Less(other ID) bool { return id.Ms < other.Ms || id.Ms == other.Ms && id.Seq < other.Seq }

// IsZero reports whether id is 0-0.
func (id ID) IsZero() bool { return id == ID{} }

// Next returns the ID after id, unless that is the greatest.
func (id ID) Next() (next ID, ok bool) {
	if id.Seq == math.MaxUint64 {
		return ID{id.Ms + 1, 0}, id.Ms < math.MaxUint64
	}
	return ID{id.Ms, id.Seq + 1}, true
}

// Previous returns the ID before id, unless that is zero.
func (id ID) Previous() (previous ID, ok bool) {
	if id.Seq == 0 {
		return ID{id.Ms - 1, math.MaxUint64}, id.Ms > 0
	}
	return ID{id.Ms, id.Seq - 1}, true
}

// IDText is room for the text of any ID.
type IDText [2*len("18446744073709551615") + 1]byte

// Text spells the ID out in room, as in 1700000000000-0.
func (id ID) Text(room *IDText) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(room[:0], id.Ms, 10), '-'), id.Seq, 10)
}
