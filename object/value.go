package object

import (
	"encoding/binary"
	"fmt"

	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// A Type is what the TYPE command reports.
type Type string

// The types.
const (
	TypeString Type = "string"
)

// A kind says how to read the value part of an entry.
type kind uint8

const (
	kindInt kind = iota
	kindEmbstr
	kindRaw
)

func (o *Object) kind() kind { return kind(o.value.Block()[0] & kindMask) }

func (o *Object) setKind(k kind) {
	flags := &o.value.Block()[0]
	*flags = *flags&^kindMask | byte(k)
}

// Type returns the value's type.
func (o *Object) Type() Type { return TypeString }

// Encoding returns the name that OBJECT ENCODING gives to the value's layout.
func (o *Object) Encoding() string {
	return [...]string{kindInt: "int", kindEmbstr: "embstr", kindRaw: "raw"}[o.kind()]
}

// ValueSize returns the size of the part of the value that is in the entry.
func (o *Object) ValueSize() int {
	var size int
	switch o.kind() {
	case kindInt:
		_, size = binary.Varint(o.value.Bytes())
	case kindEmbstr:
		_, size = sds.Bounds(o.value.Bytes())
	case kindRaw:
		size = arena.RefSize
	}
	return size
}

// Footprint returns the total size of the entry and of the blocks that its value owns.
func (o *Object) Footprint() int {
	size := len(o.value.Block())
	if o.kind() == kindRaw {
		size += len(o.raw())
	}
	return size
}

// FreeValue frees the blocks that the value owns. The entry must be reused or freed next.
func (o *Object) FreeValue() {
	if o.kind() == kindRaw {
		o.value.Arena().Free(arena.LoadRef(o.value.Bytes()))
	}
}

// PutMoved takes over the value of source, which must then be freed without its value.
func (o *Object) PutMoved(source *Object) {
	o.setKind(source.kind())
	copy(o.value.Bytes(), source.value.Bytes()[:source.ValueSize()])
}

// PutCopy stores a copy of the value of source.
func (o *Object) PutCopy(source *Object) {
	o.PutMoved(source)
	if o.kind() == kindRaw {
		o.putRaw(source.Text())
	}
}

// PrefetchValue starts loading the part of an entry's value that lies outside the entry.
func PrefetchValue(a *arena.Arena, ref arena.Ref) {
	if kind(a.Bytes(ref)[0]&kindMask) == kindRaw {
		var o Object
		o.Open(a, ref, nil)
		a.Prefetch(arena.LoadRef(o.value.Bytes()))
	}
}

// Check verifies that the value is well formed.
func (o *Object) Check() error {
	fits := o.kind() <= kindRaw && o.ValueSize() > 0 && o.ValueSize() <= len(o.value.Bytes())
	if fits && o.kind() == kindRaw {
		_, end := sds.Bounds(o.raw())
		fits = end <= len(o.raw())
	}
	if !fits {
		return fmt.Errorf("object: the value of %q does not fit its block", o.Key())
	}
	return nil
}
