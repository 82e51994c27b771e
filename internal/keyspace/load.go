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

// Adopt takes in entries from NewEntry, on the terms of hashtable.Table.InsertBatch. A hash with
// field deadlines must have been marked with SetFieldsExpire.
func (db *DB) Adopt(refs []arena.Ref, expected int) (adopted int) {
	adopted = db.table.InsertBatch(refs, expected)
	var o object.Object
	for _, ref := range refs[:adopted] {
		if entry := db.table.Arena.Bytes(ref); !object.MayExpire(entry) {
			continue
		}
		db.Peek(&o, ref)
		db.deadlines.change(object.NoDeadline, o.Deadline())
		if earliestField(&o) != hashtable.Never {
			db.expiringHashes++
		}
	}
	return adopted
}

// Fit must follow the last Adopt, in case fewer keys came than were expected.
func (db *DB) Fit() { db.table.Fit() }
