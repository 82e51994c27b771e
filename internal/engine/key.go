package engine

import (
	"miniredisd/internal/config"
	"miniredisd/internal/invariants"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// An Event names a kind of change, as Redis's keyspace notifications do: "set", "del", "expire".
type Event string

// NoEvent is for a change that Redis sends no notification of, such as PFCOUNT's to its cache.
const NoEvent Event = ""

// An Observer hears of every change to a key. It runs under the engine's lock, must not touch
// the keyspace, and must copy the name to keep it.
type Observer interface {
	KeyChanged(db int, name []byte, event Event)
}

// A Key is a key that is open for changing. Each method that changes it also commits.
type Key struct {
	keyspace.Key
	ctx *Ctx

	wanted      object.Type // what OrCreate makes
	was         keyState
	provisional bool // made by OrCreate, and not committed yet
}

// Commit carries out everything that follows from a change to the key.
func (k *Key) Commit(event Event) { k.CommitMany(event, 1) }

// CommitMany is Commit for a change to so many elements. Save points count each of them.
func (k *Key) CommitMany(event Event, elements int) {
	if k.Exists() {
		k.ctx.touchChanged(k)
	}
	k.ctx.changed(elements)
	k.commit(event)
}

// changed counts changes that the call has made. Expiry is not among them.
func (c *Ctx) changed(n int) {
	c.Engine.Stats.Changes += int64(n)
	c.wrote = true
}

// CommitPart is Commit for the first part of a change that another Commit completes, such as the
// push of an LMOVE. The two count as one change.
func (k *Key) CommitPart(event Event) { k.CommitMany(event, 0) }

func (k *Key) commit(event Event) {
	k.provisional = false
	k.notify(event)
	if !k.Exists() || k.Type() == object.TypeString {
		return
	}
	collection := k.Collection()
	if collection.Spent() {
		k.Key.Delete()
		k.notify("del")
		return
	}
	if k.Type() == object.TypeHash {
		k.NoteFieldDeadlines()
	}
	if invariants.Enabled && invariants.Due(collection.Len()) {
		invariants.Must(k.Check())
	}
}

func (k *Key) notify(event Event) {
	e := k.ctx.Engine
	if e.waiters.Waiters() > 0 {
		e.waiters.KeyChanged(k.DB().Index(), k.Name())
		k.ctx.followUp = true
	}
	if e.watches.Keys() > 0 {
		e.watches.Changed(k.DB().Index(), k.Name())
	}
	if !e.tracking.Idle() {
		k.ctx.invalidate(k.Name(), k.ctx.author(event))
	}
	if e.notifying.events != 0 {
		k.announce(event)
	}
	for _, o := range e.observers {
		o.KeyChanged(k.DB().Index(), k.Name(), event)
	}
}

// author returns the client that an event is the doing of, if any.
func (c *Ctx) author(event Event) *Client {
	if event == "expired" || event == "hexpired" || event == "evicted" || c.Engine.running == nil {
		return nil
	}
	return c.Client
}

// Expect returns ErrWrongType if the key exists with another type.
func (k *Key) Expect(t object.Type) error {
	if k.Exists() && k.Type() != t {
		return ErrWrongType
	}
	return nil
}

// ReadString is Ctx.ReadString for a command that goes on to change the key.
func (k *Key) ReadString() (text []byte, found bool, err error) {
	if !k.CountRead() {
		return nil, false, nil
	}
	if err := k.Expect(object.TypeString); err != nil {
		return nil, false, err
	}
	return k.Text(), true, nil
}

// CountRead counts the key as a hit or a miss, and reports which. It is for a command that opens
// a key for writing but mostly reads it.
func (k *Key) CountRead() (found bool) {
	if !k.Exists() {
		k.ctx.Engine.Stats.Misses++
		k.publish("keymiss", config.MissEvents)
		return false
	}
	k.ctx.Engine.Stats.Hits++
	return true
}

// SetString replaces the key, whatever it held, with a string and a deadline. If that has
// passed, it deletes the key.
func (k *Key) SetString(s object.String, deadline int64, event Event) {
	if deadline != object.NoDeadline && deadline < k.ctx.Horizon {
		k.Delete("del")
		return
	}
	k.Key.SetString(s, deadline)
	k.Commit(event)
	if deadline != object.NoDeadline {
		k.notify("expire")
	}
}

// UpdateString is SetString that keeps any deadline.
func (k *Key) UpdateString(s object.String, event Event) {
	deadline := int64(object.NoDeadline)
	if k.Exists() {
		deadline = k.Deadline()
	}
	k.Key.SetString(s, deadline)
	k.Commit(event)
}

// EditString returns the key's string to be changed in place, first creating it or padding it
// with zero bytes so that it has at least the given length.
func (k *Key) EditString(length int, event Event) []byte {
	text, _ := k.OpenString(length)
	k.Commit(event)
	return text
}

// OpenString is EditString for a command that may turn out to change nothing. It must Commit if
// it does change the string, or if the string grew.
func (k *Key) OpenString(length int) (text []byte, grew bool) {
	if grew = !k.Exists(); grew {
		k.Key.SetString(object.Text(nil), object.NoDeadline)
	}
	grew = grew || len(k.Text()) < length
	return k.EditText(length), grew
}

// BuildString is SetString for a string that fill writes in its final place. The old value lasts
// until then, so fill may read it.
func (k *Key) BuildString(length int, event Event, fill func(text []byte)) {
	raw := object.NewRaw(k.ctx.Engine.Keyspace.Arena(), length)
	fill(raw.Text)
	k.Key.SetString(object.Text(nil), object.NoDeadline)
	k.AdoptText(raw)
	k.Commit(event)
}

// Expire gives a key that exists a deadline, or deletes it if that has passed.
func (k *Key) Expire(deadline int64) {
	if deadline <= k.ctx.Horizon {
		k.Delete("del")
		return
	}
	k.SetDeadline(deadline)
	k.Commit("expire")
}

// Persist removes the key's deadline, and reports whether it had one.
func (k *Key) Persist() bool {
	if !k.Exists() || k.Deadline() == object.NoDeadline {
		return false
	}
	k.SetDeadline(object.NoDeadline)
	k.Commit("persist")
	return true
}

// Delete removes the key, and reports whether it existed.
func (k *Key) Delete(event Event) bool {
	if !k.Exists() {
		return false
	}
	k.Key.Delete()
	k.Commit(event)
	return true
}

// CopyFrom replaces the key with a copy of another.
func (k *Key) CopyFrom(source *object.Object, event Event) {
	k.Key.CopyFrom(source)
	k.Commit(event)
}

// MoveFrom replaces the key with another, which ceases to exist.
func (k *Key) MoveFrom(source *Key, sourceEvent, event Event) {
	k.Key.MoveFrom(&source.Key)
	k.publish("new", config.NewKeyEvents)
	source.CommitPart(sourceEvent)
	k.Commit(event)
}
