package hashes

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/internal/engine"
	"miniredisd/object"
)

// Opening a small hash removes its expired fields, but a large one keeps them until the sweep
// comes. The two types here spare handlers from knowing that, and from asking if the key exists.

// A reader is the command's key, open for reading. It hides expired fields.
type reader struct {
	v   *datatypes.Value // nil if there is no such key
	now int64
}

func read(c *engine.Ctx) (reader, error) {
	v, err := c.ReadCollection(c.Arg(1), object.TypeHash)
	return reader{v, c.Horizon}, err
}

func (r reader) get(field []byte) (value []byte, found bool) {
	if r.v == nil {
		return nil, false
	}
	return hash.Of(r.v).Get(field, r.now)
}

func (r reader) deadline(field []byte) (deadline int64, found bool) {
	if r.v == nil {
		return 0, false
	}
	deadline, found = hash.Of(r.v).Deadline(field)
	return deadline, found && deadline >= r.now
}

// An editor is the command's key, open for changing.
type editor struct {
	*engine.Key
	c *engine.Ctx
}

// How far apart the fields are among a command's arguments.
const (
	fieldsAlone     = 1
	fieldsAndValues = 2
)

// edit opens the key in order to change the fields among some arguments.
func edit(c *engine.Ctx, arguments [][]byte, step int) (editor, error) {
	key, err := c.WriteCollection(c.Arg(1), object.TypeHash)
	e := editor{key, c}
	if err == nil {
		e.removeExpired(arguments, step)
	}
	return e, err
}

// removeExpired removes those of the fields that have expired, so that none is brought back to
// life or counted as deleted.
func (e editor) removeExpired(arguments [][]byte, step int) {
	if !e.Exists() || !e.FieldsExpire() {
		return
	}
	h, now, removed := hash.Of(e.Value()), e.c.Horizon, 0
	for i := 0; i < len(arguments) && h.Earliest() < now; i += step {
		if deadline, found := h.Deadline(arguments[i]); found && deadline < now {
			e.FieldExpiring(arguments[i])
			h.Delete(arguments[i])
			removed++
		}
	}
	e.FieldsExpired(removed)
}

func (e editor) reader() reader {
	if !e.Exists() {
		return reader{}
	}
	return reader{e.Value(), e.c.Horizon}
}

// set stores fields and their values, creating the key if need be, and counts the new fields.
func (e editor) set(pairs [][]byte, deadline int64) (added int) {
	settings := &e.c.Engine.Config().Encodings
	limits := datatypes.PackLimits{Entries: settings.HashMaxListpackEntries, Value: settings.HashMaxListpackValue}
	h := hash.Of(e.OrCreate())
	h.Reserve(len(pairs)/2, limits)
	for i := 0; i < len(pairs); i += 2 {
		e.NoteField(pairs[i])
		if h.Set(pairs[i], pairs[i+1], deadline, limits) {
			added++
		}
	}
	return added
}

func (e editor) delete(field []byte) (found bool) {
	if found = e.Exists() && hash.Of(e.Value()).Delete(field); found {
		e.NoteField(field)
	}
	return found
}

func (e editor) commitIfAny(fields int, event engine.Event) {
	if fields > 0 {
		e.CommitMany(event, fields)
	}
}
