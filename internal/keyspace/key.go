package keyspace

import "miniredisd/object"

// A Key is a name in a database, with its entry if it has one. Its methods keep the table and
// the database's totals in step with the entry.
type Key struct {
	object.Object
	db   *DB
	name []byte
	hash uint64
}

// DB returns the key's database.
func (k *Key) DB() *DB { return k.db }

// Name returns the name that the key was opened by.
func (k *Key) Name() []byte { return k.name }

// SetString replaces the key's value and deadline, or creates the key. The text must not be a
// slice of the old value.
func (k *Key) SetString(s object.String, deadline int64) {
	k.prepare(deadline, s.Size())
	k.PutString(s)
}

// CopyFrom gives the key a copy of another key's value and deadline.
func (k *Key) CopyFrom(source *object.Object) {
	k.prepare(source.Deadline(), source.ValueSize())
	k.PutCopy(source)
}

// MoveFrom gives the key another key's value and deadline, and removes that key.
func (k *Key) MoveFrom(source *Key) {
	k.prepare(source.Deadline(), source.ValueSize())
	k.PutMoved(&source.Object)
	source.removeEntry()
}

// SetDeadline sets, changes or removes the deadline of a key that exists.
func (k *Key) SetDeadline(deadline int64) {
	k.recordDeadline(k.Deadline(), deadline)
	k.Object.SetDeadline(deadline)
}

// Delete removes a key that exists.
func (k *Key) Delete() {
	k.FreeValue()
	k.removeEntry()
}

// prepare leaves the key with an entry that has a deadline and room for a new value.
func (k *Key) prepare(deadline int64, valueSize int) {
	if k.Exists() {
		k.recordDeadline(k.Deadline(), deadline)
		k.FreeValue()
		k.Reuse(deadline, valueSize)
		return
	}
	k.Create(k.db.table.Arena, k.name, deadline, valueSize, k.db)
	k.db.table.Insert(k.hash, k.Ref())
	k.db.deadlines.change(object.NoDeadline, deadline)
}

func (k *Key) recordDeadline(from, to int64) {
	if from == to {
		return
	}
	k.db.deadlines.change(from, to)
	if to != object.NoDeadline {
		k.db.table.NoteDeadline(k.hash, to)
	}
}

func (k *Key) removeEntry() {
	k.db.deadlines.change(k.Deadline(), object.NoDeadline)
	k.db.departures++
	k.db.table.Remove(k.hash, k.Ref())
	k.db.table.Arena.Free(k.Ref())
	k.Close()
}
