// Package tracking remembers which keys clients may have cached, so that they can be told when to
// drop them.
//
// By default the table holds each key that a client has read, and forgets it once it has reported
// a change: the client must read it again to hear of the next. In broadcast mode it holds only
// prefixes, and reports every change under them. Either way it goes by a key's name alone, in
// whichever database.
package tracking

import (
	"bytes"
	"maps"
	"slices"

	"miniredisd/internal/roster"
)

// A Table tracks for clients of type C. The zero Table is empty.
type Table[C comparable] struct {
	Keys, Prefixes roster.Roster[C]

	// The keys that have changed under each prefix since the last broadcast, and who changed them.
	changed map[string]map[string]C
}

// Idle reports whether no change could concern anyone.
func (t *Table[C]) Idle() bool { return t.Keys.Entries()+t.Prefixes.Entries() == 0 }

// Forget drops all that is tracked for a client.
func (t *Table[C]) Forget(client C) {
	t.Keys.RemoveAll(client)
	t.Prefixes.RemoveAll(client)
}

// Changed calls tell for each client that has read a key, and keeps the key for Broadcast. by is who
// changed it, or the zero C.
func (t *Table[C]) Changed(key []byte, by C, tell func(C)) {
	t.Keys.Drain(key, tell)
	for _, prefix := range t.Prefixes.Lists() {
		if !bytes.HasPrefix(key, prefix.Name) {
			continue
		}
		if t.changed == nil {
			t.changed = map[string]map[string]C{}
		}
		keys := t.changed[string(prefix.Name)]
		if keys == nil {
			keys = map[string]C{}
			t.changed[string(prefix.Name)] = keys
		}
		if before, twice := keys[string(key)]; twice && before != by {
			by = *new(C) // Each must hear of the other's change.
		}
		keys[string(key)] = by
	}
}

// Broadcast calls tell with the keys that have changed under each prefix, for each of its clients.
// It leaves out a client's own changes if skipsOwn says so.
func (t *Table[C]) Broadcast(skipsOwn func(C) bool, tell func(client C, keys []string)) {
	if t.changed == nil {
		return
	}
	for _, prefix := range slices.Sorted(maps.Keys(t.changed)) {
		changedBy := t.changed[prefix]
		all := slices.Sorted(maps.Keys(changedBy))
		for _, client := range t.Prefixes.On([]byte(prefix)) {
			keys := all
			if skipsOwn(client) {
				keys = slices.DeleteFunc(slices.Clone(all), func(key string) bool { return changedBy[key] == client })
			}
			if len(keys) > 0 {
				tell(client, keys)
			}
		}
	}
	t.changed = nil
}

// Overlap returns the first of some prefixes that covers, or is covered by, another.
func Overlap(prefix []byte, others [][]byte) (other []byte, found bool) {
	for _, other := range others {
		if bytes.HasPrefix(prefix, other) || bytes.HasPrefix(other, prefix) {
			return other, true
		}
	}
	return nil, false
}
