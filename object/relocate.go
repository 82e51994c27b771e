package object

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Relocate is datatypes.Collection.Relocate for any value.
func (o *Object) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	if o.kind() == kindRaw {
		if ref := arena.LoadRef(o.value.Bytes()); d.Wants(ref) {
			d.Move(ref).Store(o.value.Bytes())
		}
	}
	return o.kind() > kindRaw && o.Collection().Relocate(d, at)
}
