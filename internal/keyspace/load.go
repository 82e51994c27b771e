package keyspace

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/object"
)

// NewEntry is object.Object.Create for an entry that is in no database. DB.Adopt, Key.Take or
// FreeLoose ends that.
func (ks *Keyspace) NewEntry(o *object.Object, key []byte, deadline int64, valueSize int) {
	o.Create(&ks.heap, key, deadline, valueSize, nil)
	o.SetMark(ks.mark)
}

// Queue is hashtable.Table.Queue for an entry from NewEntry. A hash with field deadlines must have
// been marked with SetFieldsExpire.
func (db *DB) Queue(b *hashtable.Batch, ref arena.Ref) (full bool) { return db.table.Queue(b, ref) }

// Adopt takes in such entries, on the terms of hashtable.Table.InsertBatch.
func (db *DB) Adopt(b *hashtable.Batch, expected int) (adopted, rejected []arena.Ref) {
	adopted, rejected = db.table.InsertBatch(b, expected)
	var o object.Object
	for _, ref := range adopted {
		if entry := db.table.Arena.Bytes(ref); !object.MayExpire(entry) {
			continue
		}
		db.Peek(&o, ref)
		db.deadlines.change(object.NoDeadline, o.Deadline())
		if earliestField(&o) != hashtable.Never {
			db.expiringHashes++
		}
	}
	return adopted, rejected
}

// Fit must follow the last Adopt, in case fewer keys came than were expected.
func (db *DB) Fit() { db.table.Fit() }
