// Package watch keeps the keys that clients have named in WATCH.
//
// A change to a key marks its watchers, and that is all: nobody is told until they run EXEC. So
// WATCH is optimistic locking. It holds nothing up, and whoever loses a race tries again.
package watch

import (
	"encoding/binary"
	"iter"
	"slices"

	"miniredisd/internal/roster"
)

// A Watcher is one client's side of its watches. The zero Watcher has none.
type Watcher struct{ watching, changed bool }

// Changed reports whether any of the keys has changed since it was added.
func (w *Watcher) Changed() bool { return w.changed }

// A Table finds the watchers of a key. The zero Table is empty.
type Table struct {
	roster roster.Roster[*Watcher] // a list's name is a database's number and then a key
	name   []byte
}

const dbSize = 4

func (t *Table) join(db int, key []byte) []byte {
	const maxKept = 64 << 10
	name := append(binary.LittleEndian.AppendUint32(t.name[:0], uint32(db)), key...)
	if len(name) <= maxKept {
		t.name = name
	}
	return name
}

func split(name []byte) (db int, key []byte) {
	return int(binary.LittleEndian.Uint32(name)), name[dbSize:]
}

// Keys returns the number of keys that are watched.
func (t *Table) Keys() int { return len(t.roster.Lists()) }

// Watchers returns the number of watchers that have keys.
func (t *Table) Watchers() int { return t.roster.Members() }

// Count returns the number of keys that a watcher has.
func (t *Table) Count(w *Watcher) int { return t.roster.Count(w) }

// Bytes returns roughly the memory that a watcher's keys take.
func (t *Table) Bytes(w *Watcher) int { return t.roster.Bytes(w) }

// Add watches a key.
func (t *Table) Add(w *Watcher, db int, key []byte) {
	if !w.changed { // Otherwise the outcome is settled.
		w.watching = true
		t.roster.Add(w, t.join(db, key))
	}
}

// Of yields the databases and keys of a watcher. The table may change meanwhile.
func (t *Table) Of(w *Watcher) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !w.watching {
			return
		}
		for _, name := range t.roster.Names(w) {
			if !yield(split(name)) {
				return
			}
		}
	}
}

// Clear makes a watcher as new.
func (t *Table) Clear(w *Watcher) {
	if w.watching {
		t.roster.RemoveAll(w)
	}
	*w = Watcher{}
}

// Changed marks the watchers of a key. They need watch no longer, so later changes cost nothing.
func (t *Table) Changed(db int, key []byte) { t.roster.Drain(t.join(db, key), t.Mark) }

// Mark counts a watcher's keys as changed.
func (t *Table) Mark(w *Watcher) {
	t.Clear(w)
	w.changed = true
}

// ChangedIf marks the watchers of each key of a database that passes a test, which may itself
// change the table.
func (t *Table) ChangedIf(db int, passes func(key []byte) bool) {
	for _, list := range slices.Clone(t.roster.Lists()) {
		if in, key := split(list.Name); in == db && passes(key) {
			t.Changed(db, key)
		}
	}
}
