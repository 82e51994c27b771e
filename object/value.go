package object

import (
	"encoding/binary"
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// Encoding returns the name that OBJECT ENCODING gives to the value's layout.
func (o *Object) Encoding() string {
	if o.Type() != TypeString {
		return o.Collection().Encoding()
	}
	return [...]string{kindInt: "int", kindEmbstr: "embstr", kindRaw: "raw"}[o.kind()]
}

// ValueSize returns the size of the part of the value that is in the entry.
func (o *Object) ValueSize() (size int) {
	switch o.kind() {
	case kindInt:
		_, size = binary.Varint(o.value.Bytes())
	case kindEmbstr:
		_, size = sds.Bounds(o.value.Bytes())
	case kindRaw:
		size = arena.RefSize
	default:
		size = o.Collection().Size()
	}
	return size
}

// Footprint returns the total size of the entry and of the blocks that its value owns.
func (o *Object) Footprint() int {
	size := len(o.value.Block())
	if o.kind() == kindRaw {
		size += len(o.raw())
	} else if o.kind() > kindRaw {
		size += o.Collection().Owned()
	}
	return size
}

// FreeValue frees a bounded number of the blocks that the value owns, and reports whether any is
// left. From the first call on, the value can only be moved or freed further.
func (o *Object) FreeValue() (more bool) {
	if o.kind() == kindRaw {
		o.value.Arena().Free(arena.LoadRef(o.value.Bytes()))
	}
	return o.kind() > kindRaw && o.Collection().FreeSome()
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
	} else if o.kind() > kindRaw {
		o.Collection().Unshare()
	}
}

// ReachesOut reports whether an entry that is not open may have a value outside itself.
func ReachesOut(entry []byte) bool { return kind(entry[0]&kindMask) >= kindRaw }

// Prefetch is datatypes.Collection.Prefetch for any value that ReachesOut.
func (o *Object) Prefetch(hint *datatypes.Hint) (more bool) {
	o.PrefetchString()
	return o.kind() > kindRaw && o.Collection().Prefetch(hint)
}

// PrefetchString starts loading the value, if it is a string outside the entry.
func (o *Object) PrefetchString() {
	if o.kind() == kindRaw {
		o.value.Arena().Prefetch(arena.LoadRef(o.value.Bytes()))
	}
}

// Check verifies that the value is well formed.
func (o *Object) Check() error {
	fits := o.Type() <= TypeBloom && o.ValueSize() > 0 && o.ValueSize() <= len(o.value.Bytes())
	if fits && o.kind() == kindRaw {
		_, end := sds.Bounds(o.raw())
		fits = end <= len(o.raw())
	}
	if !fits {
		return fmt.Errorf("object: the value of %q does not fit its block", o.Key())
	}
	if c := o.Collection(); c != nil {
		if c.Spent() {
			return fmt.Errorf("object: %q is empty", o.Key())
		}
		if err := c.Check(); err != nil {
			return fmt.Errorf("%q: %w", o.Key(), err)
		}
	}
	return nil
}
