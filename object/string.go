package object

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"miniredisd/internal/arena"
	"miniredisd/internal/number"
	"miniredisd/sds"
)

// MaxEmbedded is the longest string that is stored inside its entry. In Redis 3.2 to 7, 44 bytes
// were what remained of a 64-byte allocation after the headers.
const MaxEmbedded = 44

// A String is a string that is about to be stored, with its encoding chosen.
type String struct {
	text   []byte
	number int64
}

// Int returns the string that spells n.
func Int(n int64) String { return String{number: n} }

// Text returns a string that is stored as text even if it spells a number.
func Text(text []byte) String {
	if text == nil {
		text = []byte{}
	}
	return String{text: text}
}

// Compact returns a string in the smallest encoding that gives the same text back.
func Compact(text []byte) String {
	if n, ok := number.ParseInt(text); ok {
		return Int(n)
	}
	return Text(text)
}

// Size returns the room that s needs in an entry.
func (s String) Size() int {
	switch {
	case s.text == nil:
		zigzag := uint64(s.number<<1 ^ s.number>>63)
		return (bits.Len64(zigzag|1) + 6) / 7
	case len(s.text) <= MaxEmbedded:
		return sds.Size(len(s.text))
	}
	return arena.RefSize
}

// PutString stores s in an entry that has been made ready for its size.
func (o *Object) PutString(s String) {
	switch {
	case s.text == nil:
		o.setKind(kindInt)
		binary.PutVarint(o.value.Bytes(), s.number)
	case len(s.text) <= MaxEmbedded:
		o.setKind(kindEmbstr)
		sds.Put(o.value.Bytes(), s.text)
	default:
		o.putRaw(s.text)
	}
}

func (o *Object) putRaw(text []byte) {
	ref, block := o.value.Arena().Alloc(sds.Size(len(text)))
	sds.Put(block, text)
	o.setKind(kindRaw)
	ref.Store(o.value.Bytes())
}

func (o *Object) raw() []byte { return o.value.Arena().Bytes(arena.LoadRef(o.value.Bytes())) }

// Text returns the bytes of a string. They are valid until o is changed or opened again.
func (o *Object) Text() []byte {
	switch o.kind() {
	case kindEmbstr:
		return sds.Text(o.value.Bytes())
	case kindRaw:
		return sds.Text(o.raw())
	default:
		n, _ := binary.Varint(o.value.Bytes())
		return strconv.AppendInt(o.value.Scratch[0][:0], n, 10)
	}
}

// Int returns a string as a number, if it spells one.
func (o *Object) Int() (int64, bool) {
	if o.kind() != kindInt {
		return number.ParseInt(o.Text())
	}
	n, _ := binary.Varint(o.value.Bytes())
	return n, true
}

// EditText makes a string raw, pads it with zero bytes to at least the given length, and returns
// it to be changed in place.
func (o *Object) EditText(length int) []byte {
	old := o.Text()
	if o.kind() == kindRaw && length <= len(old) {
		return old
	}
	length = max(length, len(old))
	room := length
	if 0 < len(old) && len(old) < length {
		room = sds.Roomy(length) // What has grown once will probably grow again.
	}
	text := o.resize(length, room)
	o.Value().Arena().Zero(text[len(old):])
	return text
}

// ResizeText is EditText for a string that is kept without spare room. It can also shorten one,
// and the bytes that it adds are arbitrary.
func (o *Object) ResizeText(length int) []byte { return o.resize(length, length) }

// resize gives a string a length. If it has to move, it gets room for that much text.
func (o *Object) resize(length, room int) []byte {
	if o.kind() == kindRaw {
		if block := o.raw(); sds.Fits(block, length) {
			return sds.Init(block, sds.KindOf(block), length)
		}
	}
	raw := newRaw(o.value.Arena(), length, room)
	copy(raw.Text, o.Text())
	o.AdoptText(raw)
	return raw.Text
}

// A Raw is a string in a block that no entry owns yet.
type Raw struct {
	Text []byte
	ref  arena.Ref
}

// NewRaw returns a string of arbitrary bytes, which must be given to AdoptText.
func NewRaw(a *arena.Arena, length int) Raw { return newRaw(a, length, length) }

func newRaw(a *arena.Arena, length, room int) Raw {
	ref, block := a.Alloc(sds.Size(room))
	return Raw{sds.Init(block, sds.KindFor(room), length), ref}
}

// AdoptText replaces a string with another, without copying it.
func (o *Object) AdoptText(raw Raw) {
	o.FreeValue()
	o.setKind(kindRaw)
	raw.ref.Store(o.value.Resize(arena.RefSize, 0))
}
