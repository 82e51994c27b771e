package engine

import (
	"miniredisd/datatypes"
	"miniredisd/object"
)

// A handler reaches a collection through its Value:
//
//	v, err := c.ReadCollection(name, object.TypeSet)    // nil if there is no such key
//	set.Of(v).Contains(member)
//
//	key, err := c.WriteCollection(name, object.TypeSet)
//	if set.Of(key.OrCreate()).Add(member, limits) {
//		key.Commit("sadd")
//	}

// ReadCollection is Read for a key that must have a type. It returns nil if there is no such key.
func (c *Ctx) ReadCollection(name []byte, t object.Type) (*datatypes.Value, error) {
	o := c.Read(name)
	if o == nil {
		return nil, nil
	}
	if o.Type() != t {
		return nil, ErrWrongType
	}
	return o.Value(), nil
}

// WriteCollection is Write for a key that must have a type if it exists. After changing the
// collection the handler must call Commit, which also deletes the key if that left it empty.
func (c *Ctx) WriteCollection(name []byte, t object.Type) (*Key, error) {
	k := c.Write(name)
	k.wanted = t
	return k, k.Expect(t)
}

// OrCreate returns the collection of a key from WriteCollection, first creating an empty one if
// there is none. Unless the handler commits it, a key created like this is gone without a trace
// when the keys are closed.
func (k *Key) OrCreate() *datatypes.Value {
	if !k.Exists() {
		k.CreateEmpty(k.wanted)
		k.provisional = true
		k.ctx.needsCleanUp = true
	}
	return k.Value()
}

// A Draft is a collection that has no key yet, such as the result of SUNIONSTORE while it is
// worked out from keys that it may replace. Unless stored, it is freed when the keys are closed.
type Draft struct{ entry object.Object }

// NewDraft returns an empty collection.
func (c *Ctx) NewDraft(t object.Type) *Draft {
	if c.drafted == len(c.drafts) {
		c.drafts = append(c.drafts, new(Draft))
	}
	d := c.drafts[c.drafted]
	c.drafted++
	c.needsCleanUp = true
	c.Engine.Keyspace.NewLoose(&d.entry, t)
	return d
}

// Value returns the collection.
func (d *Draft) Value() *datatypes.Value { return d.entry.Value() }

// Store replaces the key, whatever it held, with a draft and no deadline. If the draft is empty
// it deletes the key. Any other handle on the key is void afterwards, and so is the draft.
func (k *Key) Store(d *Draft, event Event) { k.StoreMany(d, event, 1) }

// StoreMany is Store that counts as so many changes, as CommitMany does.
func (k *Key) StoreMany(d *Draft, event Event, elements int) {
	if d.entry.Collection().Spent() {
		k.Delete("del")
		return
	}
	k.Take(&d.entry)
	k.CommitMany(event, elements)
}

// cleanUp removes the keys that were never committed and the drafts that were never stored.
func (c *Ctx) cleanUp() {
	for _, k := range c.keys[:c.open] {
		if k.provisional && k.Exists() {
			k.Key.Delete()
		}
		k.provisional = false
	}
	for _, d := range c.drafts[:c.drafted] {
		if d.entry.Exists() {
			c.Engine.Keyspace.FreeLoose(&d.entry)
		}
	}
	c.drafted, c.needsCleanUp = 0, false
}
