// Package intset stores distinct integers in ascending order, all in the same number of bytes,
// so that one is found by binary search.
//
//	| width:8 | count:32 | integer | integer | … |       little-endian, two's complement
//
// The width is that of the widest integer ever added. Redis's is 2, 4 or 8 bytes. This one is
// any from 1 to 8, which saves a quarter on identifiers below 8 million and on timestamps in
// milliseconds, and costs nothing: every width is read as eight bytes and shifted.
package intset

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"miniredisd/internal/arena"
)

// MaxLen is the most integers that an intset may be given.
const MaxLen = 1 << 30

const headerSize = 5

// A Set is an intset that runs from an offset in a tail to its end.
type Set struct {
	Tail *arena.Tail
	At   int
}

// A View reads a set in place, until it next changes.
type View struct {
	body         []byte // up to the end of the block
	width, count int
}

// Create makes the set empty, keeping the bytes of the tail before it.
func (s Set) Create() { s.resize(1, 0, s.At) }

// Open returns a view of the set.
func (s Set) Open() *View {
	b := s.Tail.Bytes()[s.At:]
	return &View{body: b[headerSize:], width: int(b[0]), count: int(binary.LittleEndian.Uint32(b[1:]))}
}

// End returns the offset in the tail at which the set ends.
func (s Set) End() int {
	v := s.Open()
	return s.At + headerSize + v.count*v.width
}

// Len returns the number of integers.
func (v *View) Len() int { return v.count }

// Get returns the integer at an index.
func (v *View) Get(index int) int64 {
	var word uint64
	if b := v.body[index*v.width:]; len(b) >= 8 {
		word = binary.LittleEndian.Uint64(b)
	} else {
		for i, digit := range b {
			word |= uint64(digit) << (8 * i)
		}
	}
	excess := (64 - 8*v.width) & 63
	return int64(word<<excess) >> excess
}

// Find returns the index at which n is, or belongs.
func (v *View) Find(n int64) (index int, found bool) {
	for left := v.count; left > 0; left /= 2 {
		// Which half to keep is a coin toss, so this is arithmetic rather than a branch.
		_, less := bits.Sub64(uint64(v.Get(index+left/2))^1<<63, uint64(n)^1<<63, 0)
		index += (left - left/2) & -int(less)
	}
	return index, index < v.count && v.Get(index) == n
}

// FindNear is Find for an integer that probably belongs at an index or just after, as when going
// through another intset in order.
func (v *View) FindNear(n int64, index int) (_ int, found bool) {
	const near = 8
	if index == 0 || v.Get(index-1) < n {
		for end := min(index+near, v.count); index < end; index++ {
			if next := v.Get(index); next >= n {
				return index, next == n
			}
		}
	}
	return v.Find(n)
}

func (v *View) put(index int, n int64) {
	b := v.body[index*v.width:][:v.width]
	for i := range b {
		b[i] = byte(n)
		n >>= 8
	}
}

// Add adds an integer, and reports whether it is new.
func (s Set) Add(n int64) bool {
	old := s.Open()
	index, found := old.Find(n)
	if found {
		return false
	}
	s.resize(max(old.width, widthOf(n)), old.count+1, s.End())
	v := s.Open()
	if v.width > old.width {
		old.body = v.body
		for i := old.count - 1; i >= 0; i-- { // From the end, so that none is overwritten unread.
			v.put(i, old.Get(i))
		}
	}
	copy(v.body[(index+1)*v.width:], v.body[index*v.width:old.count*v.width])
	v.put(index, n)
	return true
}

// RemoveAt removes the integer at an index.
func (s Set) RemoveAt(index int) {
	v := s.Open()
	copy(v.body[index*v.width:], v.body[(index+1)*v.width:v.count*v.width])
	s.resize(v.width, v.count-1, s.End()-v.width)
}

// resize fits the tail to a new header, and preserves its first keep bytes.
func (s Set) resize(width, count, keep int) {
	b := s.Tail.Resize(s.At+headerSize+width*count, keep)[s.At:]
	b[0] = byte(width)
	binary.LittleEndian.PutUint32(b[1:], uint32(count))
}

// widthOf returns the number of bytes that hold n and its sign.
func widthOf(n int64) int { return bits.Len64(uint64(n^n>>63))/8 + 1 }

// Check verifies that the integers fit the tail and ascend.
func (s Set) Check() error {
	v := s.Open()
	if v.width < 1 || v.width > 8 || v.count*v.width > len(v.body) {
		return fmt.Errorf("intset: %d integers of %d bytes do not fit in %d", v.count, v.width, len(v.body))
	}
	for i := 1; i < v.count; i++ {
		if v.Get(i-1) >= v.Get(i) {
			return fmt.Errorf("intset: %d comes before %d", v.Get(i-1), v.Get(i))
		}
	}
	return nil
}
