package keyspace

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// A Key is a name in a database, with its entry if it has one. Its methods keep the table and
// the database's totals in step with the entry.
type Key struct {
	object.Object
	db   *DB
	name []byte
	hash uint64

	unqueued bool // see Unqueued
}

// DB returns the key's database.
func (k *Key) DB() *DB { return k.db }

// Name returns the name that the key was opened by.
func (k *Key) Name() []byte { return k.name }

// Forget ends the use of k, and drops its reference to the name.
func (k *Key) Forget() { k.name = nil }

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

// CreateEmpty gives a key that does not exist an empty collection.
func (k *Key) CreateEmpty(t object.Type) {
	k.prepare(object.NoDeadline, 0)
	k.PutEmpty(t)
}

// Take gives the key the value of an entry that is in no database, and frees that entry.
func (k *Key) Take(loose *object.Object) {
	k.prepare(object.NoDeadline, loose.ValueSize())
	k.PutMoved(loose)
	k.db.table.Arena.Free(loose.Ref())
	loose.Close()
}

// NoteFieldDeadlines must follow any change to a hash, so that a sweep finds its fields on time.
func (k *Key) NoteFieldDeadlines() {
	earliest := earliestField(&k.Object)
	k.setFieldsExpire(earliest != hashtable.Never)
	k.db.table.NoteDeadline(k.hash, earliest)
}

func earliestField(o *object.Object) int64 {
	if o.Type() != object.TypeHash {
		return hashtable.Never
	}
	return hash.Of(o.Value()).Earliest()
}

func (k *Key) setFieldsExpire(on bool) {
	if on == k.FieldsExpire() {
		return
	}
	if k.SetFieldsExpire(on); on {
		k.db.expiringHashes++
	} else {
		k.db.expiringHashes--
	}
}

func (k *Key) discardValue() {
	if object.ReachesOut(k.Value().Block()) {
		k.setFieldsExpire(false)
		k.db.keyspace.discardValue(&k.Object)
	}
}

// SetDeadline sets, changes or removes the deadline of a key that exists.
func (k *Key) SetDeadline(deadline int64) {
	k.recordDeadline(k.Deadline(), deadline)
	k.Object.SetDeadline(deadline)
}

// Delete removes a key that exists. An entry that is owed to a snapshot lives on until it is settled.
func (k *Key) Delete() {
	if k.db.Owes(&k.Object) {
		k.db.debt.orphans[k.Ref()] = true
		k.db.debt.lingering.bytes += int64(k.Footprint())
		k.unlink()
		return
	}
	k.discardValue()
	k.removeEntry()
}

// prepare leaves the key with an entry that has a deadline and room for a new value.
func (k *Key) prepare(deadline int64, valueSize int) {
	if k.Exists() {
		k.recordDeadline(k.Deadline(), deadline)
		k.discardValue()
		k.Reuse(deadline, valueSize)
		return
	}
	k.Create(&k.db.keyspace.heap, k.name, deadline, valueSize, k.db)
	k.SetMark(k.db.keyspace.mark)
	k.unqueued = true
	k.db.table.Insert(k.hash, k.Ref())
	k.db.deadlines.change(object.NoDeadline, deadline)
}

func (k *Key) recordDeadline(from, to int64) {
	if from == to {
		return
	}
	k.db.deadlines.change(from, to)
	if to != object.NoDeadline {
		k.db.table.NoteDeadline(k.hash, min(to, hashtable.Latest))
	}
	if from == object.NoDeadline || to == object.NoDeadline {
		k.requeue(to != object.NoDeadline)
	}
}

func (k *Key) removeEntry() {
	ref := k.Ref()
	k.unlink()
	k.db.table.Arena.Free(ref)
}

func (k *Key) unlink() {
	if k.db.Queued(false) > 0 {
		k.dequeue()
	}
	k.db.deadlines.change(k.Deadline(), object.NoDeadline)
	k.setFieldsExpire(false)
	k.db.departures++
	k.db.table.Remove(k.hash, k.Ref())
	k.Close()
}
