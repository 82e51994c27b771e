package listpack

import (
	"math/bits"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/number"
)

// A Batch is elements on their way from a file into a collection. Each is looked at once, and
// encoded as it comes, so that a listpack, a list's run or a stream's entry is then one copy away.
// Reset must come first.
type Batch struct {
	body    []byte // longer than what is in use
	marks   []mark // one before each element, and one after the last
	longest int    // of the elements that are not numbers

	seen     []uint32
	integers []int64
}

// A mark is the totals of the elements before it.
type mark struct{ size, weight int }

// Reset empties the batch.
func (b *Batch) Reset() { b.marks, b.longest = append(b.marks[:0], mark{}), 0 }

// Len returns the number of elements.
func (b *Batch) Len() int { return len(b.marks) - 1 }

// Size returns the number of bytes that they take.
func (b *Batch) Size() int { return b.marks[b.Len()].size }

// Bytes returns the elements end to end.
func (b *Batch) Bytes() []byte { return b.body[:b.Size()] }

// Weight returns the weight of the elements from one index up to another.
func (b *Batch) Weight(from, to int) int { return b.marks[to].weight - b.marks[from].weight }

// At returns an element, in place.
func (b *Batch) At(i int) Element {
	e, _ := Read(b.body[b.marks[i].size:])
	return e
}

func (b *Batch) encoded(i int) []byte { return b.body[b.marks[i].size:b.marks[i+1].size] }

// Add adds an element, as a number if it spells one. It may read up to the capacity of its text.
func (b *Batch) Add(e Element) {
	if len(e.text) > 0 && e.text[0] <= '9' {
		if n, ok := number.ParseInt(e.text); ok {
			e = Int(n)
		}
	}
	b.AddAsIs(e)
}

// AddAsIs is Add for an element that is in the form that it should keep.
func (b *Batch) AddAsIs(e Element) {
	const half, slack = 16, 1 + 2*16
	m, n := b.marks[b.Len()], len(e.text)
	if len(b.body)-m.size < n+slack {
		b.body = slices.Grow(b.body[:m.size], n+slack)
		b.body = b.body[:cap(b.body)]
	}
	switch room := b.body[m.size:]; {
	case e.text == nil:
		m.size, m.weight = m.size+putInt(room, e.number), m.weight+IntWeight(e.number)
	case n <= 2*half && cap(e.text) >= 2*half:
		// Most strings are short, and copying too much spares a call and a branch on the length.
		room[0] = byte(n)
		*(*[half]byte)(room[1:]) = [half]byte(e.text[:half])
		*(*[half]byte)(room[1+half:]) = [half]byte(e.text[half : 2*half])
		m.size, m.weight = m.size+1+n, m.weight+textWeight(n)
	default:
		m.size, m.weight = m.size+e.Put(room), m.weight+textWeight(n)
	}
	b.marks, b.longest = append(b.marks, m), max(b.longest, n)
}

// Longest returns the length of the longest element that is not a number.
func (b *Batch) Longest() int { return b.longest }

// Within reports whether no element's text is longer than a limit.
func (b *Batch) Within(limit int64) bool {
	var room datatypes.Digits
	for i := 0; limit < int64(len(room)) && i < b.Len(); i++ {
		if int64(len(b.At(i).Text(&room))) > limit {
			return false
		}
	}
	return int64(b.longest) <= limit
}

// Integers returns the elements as numbers, if they all are.
func (b *Batch) Integers() (_ []int64, ok bool) {
	b.integers = b.integers[:0]
	for i := range b.Len() {
		n, ok := b.At(i).Int()
		if !ok {
			return nil, false
		}
		b.integers = append(b.integers, n)
	}
	return b.integers, true
}

// Distinct reports whether every stride-th element, starting with the first, differs from the
// others. It takes linear time, where a Find for each would not. As there, equal elements have
// equal bytes.
func (b *Batch) Distinct(stride int, hasher *hashtable.Hasher) bool {
	const few = 16
	if b.Len() <= few*stride {
		return b.fewDistinct(stride)
	}
	size := 4 << bits.Len(uint(b.Len()/stride))
	b.seen = append(b.seen[:0], make([]uint32, size)...) // an open table of indexes, plus one
	for i := 0; i < b.Len(); i += stride {
		e := b.encoded(i)
		at := int(hasher.Sum(e)) & (size - 1)
		for ; b.seen[at] != 0; at = (at + 1) & (size - 1) {
			if string(e) == string(b.encoded(int(b.seen[at]-1))) {
				return false
			}
		}
		b.seen[at] = uint32(i + 1)
	}
	return true
}

// fewDistinct compares an element with those before only if one of them is much like it.
func (b *Batch) fewDistinct(stride int) bool {
	var seen [4]uint64
	for i := 0; i < b.Len(); i += stride {
		e := b.encoded(i)
		like := e[len(e)-1] + 11*e[max(len(e)-2, 0)] + 37*e[len(e)/2]
		for j := 0; seen[like/64]>>(like%64)&1 != 0 && j < i; j += stride {
			if string(e) == string(b.encoded(j)) {
				return false
			}
		}
		seen[like/64] |= 1 << (like % 64)
	}
	return true
}

// Fill replaces the pack's elements with those of a batch.
func (p Pack) Fill(b *Batch) {
	header := uvarintSize(b.Len()) + uvarintSize(b.Size())
	pack := p.Tail.Resize(p.At+header+b.Size(), p.At)[p.At:]
	putHeader(pack, b.Len(), b.Size())
	copy(pack[header:], b.Bytes())
}

// TwoWaySize returns the size of the elements from one index up to another, in a two-way sequence.
func (b *Batch) TwoWaySize(from, to int) int {
	if b.longest > maxShortText {
		return b.measureTwoWay(from, to)
	}
	return b.marks[to].size - b.marks[from].size
}

func (b *Batch) measureTwoWay(from, to int) (size int) {
	for i := from; i < to; i++ {
		size += b.At(i).TwoWaySize()
	}
	return size
}

// PutTwoWay writes those elements as a two-way sequence, which takes one more byte to end it.
func (b *Batch) PutTwoWay(block []byte, from, to int) {
	if b.longest > maxShortText {
		block[0] = 0
		for end := 0; from < to; from++ {
			e, c, joint := b.At(from), Last(block, end), block[end]
			end += e.TwoWaySize()
			block[end] = joint
			c.Put(block, e)
		}
		return
	}
	// Without long strings, the two layouts differ only in the joints.
	start, before := b.marks[from].size, byte(0)
	size := copy(block, b.body[start:b.marks[to].size])
	for _, m := range b.marks[from:to] {
		tag := b.body[m.size]
		block[m.size-start], before = tag^before, tag
	}
	block[size] = before
}
