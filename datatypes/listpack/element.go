package listpack

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"miniredisd/datatypes"
	"miniredisd/internal/number"
)

// The first byte of an element.
const (
	maxShortText = 0x7f
	tagSmallInt  = 0x80
	tagInt       = 0xf0 // plus the width, from 1 to 8
	tagLongText  = 0xff
	smallInts    = tagInt - tagSmallInt + 1
)

// An Element is a string, which may be held as the number that it spells.
type Element struct {
	text   []byte // nil for a number
	number int64
}

// Of returns the element for a string: a number if that gives the same text back.
func Of(text []byte) Element {
	if n, ok := number.ParseInt(text); ok {
		return Int(n)
	}
	return Bytes(text)
}

// Int returns the element for a number.
func Int(n int64) Element { return Element{number: n} }

// Bytes returns an element that stays bytes even if they spell a number.
func Bytes(b []byte) Element {
	if b == nil {
		b = []byte{}
	}
	return Element{text: b}
}

// Int returns the element's number, if it is one.
func (e Element) Int() (n int64, ok bool) { return e.number, e.text == nil }

// Text returns the element's string. It spells a number out in room.
func (e Element) Text(room *datatypes.Digits) []byte {
	if e.text == nil {
		return strconv.AppendInt(room[:0], e.number, 10)
	}
	return e.text
}

// Equal reports whether two elements are the same.
func (e Element) Equal(other Element) bool {
	return e.number == other.number && (e.text == nil) == (other.text == nil) && string(e.text) == string(other.text)
}

// Size returns the number of bytes that Put writes.
func (e Element) Size() int {
	switch n := len(e.text); {
	case e.text == nil:
		return 1 + intWidth(e.number)
	case n <= maxShortText:
		return 1 + n
	default:
		return 1 + uvarintSize(n) + n
	}
}

// Put writes the element at the start of b, and returns its size.
func (e Element) Put(b []byte) int {
	switch n := len(e.text); {
	case e.text == nil:
		return putInt(b, e.number)
	case n <= maxShortText:
		b[0] = byte(n)
		return 1 + copy(b[1:], e.text)
	default:
		b[0] = tagLongText
		start := 1 + binary.PutUvarint(b[1:], uint64(n))
		return start + copy(b[start:], e.text)
	}
}

// Read returns the element at the start of b, in place, and its size.
func Read(b []byte) (e Element, size int) {
	if n := int(b[0]); n <= maxShortText {
		return Element{text: b[1 : 1+n]}, 1 + n
	}
	return readOther(b)
}

// Skip returns the size of the element at the start of b.
func Skip(b []byte) int {
	if b[0] <= maxShortText {
		return 1 + int(b[0])
	}
	return skipOther(b)
}

func skipOther(b []byte) int {
	if b[0] == tagLongText {
		n, width := binary.Uvarint(b[1:])
		return 1 + width + int(n)
	}
	return 1 + max(0, int(b[0])-tagInt)
}

func readOther(b []byte) (e Element, size int) {
	switch tag := b[0]; {
	case tag <= tagInt:
		return Int(int64(tag - tagSmallInt)), 1
	case tag == tagLongText:
		n, width := binary.Uvarint(b[1:])
		size = 1 + width + int(n)
		return Element{text: b[1+width : size]}, size
	default:
		size = 1 + int(tag-tagInt)
		n := int64(int8(b[1])) // The first byte carries the sign.
		for _, digit := range b[2:size] {
			n = n<<8 | int64(digit)
		}
		return Int(n), size
	}
}

// intWidth returns the number of bytes that n needs after the tag.
func intWidth(n int64) int {
	if uint64(n) < smallInts {
		return 0
	}
	return bits.Len64(uint64(n^n>>63))/8 + 1
}

func putInt(b []byte, n int64) int {
	width := intWidth(n)
	if width == 0 {
		b[0] = tagSmallInt + byte(n)
		return 1
	}
	b[0] = tagInt + byte(width)
	for i := width; i > 0; i-- {
		b[i] = byte(n)
		n >>= 8
	}
	return 1 + width
}

func uvarintSize(n int) int { return (bits.Len(uint(n)|1) + 6) / 7 }
