// Package watch keeps the keys that clients have named in WATCH.
//
// A change to a key marks its watchers, and that is all: nobody is told until they run EXEC. So
// WATCH is optimistic locking. It holds nothing up, and whoever loses a race tries again.
package watch

// A Watcher is one client's watches. The zero Watcher has none. It must not be copied once in use.
type Watcher struct {
	keys    []*key
	changed bool
}

type key struct {
	db       int
	name     []byte
	watchers map[*Watcher]struct{}
	// Every watcher has been marked. Further changes then cost nothing, however many there are.
	marked bool
}

// Changed reports whether any of the keys has changed since it was added.
func (w *Watcher) Changed() bool { return w.changed }

// Len returns the number of keys.
func (w *Watcher) Len() int { return len(w.keys) }

// Key returns the ith key.
func (w *Watcher) Key(i int) (db int, name []byte) { return w.keys[i].db, w.keys[i].name }

// A Table finds the watchers of a key. The zero Table is empty.
type Table struct {
	byDB           map[int]map[string]*key
	keys, watchers int
}

// Keys returns the number of keys that are watched.
func (t *Table) Keys() int { return t.keys }

// Watchers returns the number of watchers that have keys.
func (t *Table) Watchers() int { return t.watchers }

// Add watches a key.
func (t *Table) Add(w *Watcher, db int, name []byte) {
	if t.byDB == nil {
		t.byDB = map[int]map[string]*key{}
	}
	if t.byDB[db] == nil {
		t.byDB[db] = map[string]*key{}
	}
	k := t.byDB[db][string(name)]
	if k == nil {
		k = &key{db: db, name: append([]byte{}, name...), watchers: map[*Watcher]struct{}{}}
		t.byDB[db][string(name)] = k
		t.keys++
	}
	if _, already := k.watchers[w]; already {
		return
	}
	if len(w.keys) == 0 {
		t.watchers++
	}
	k.watchers[w], k.marked = struct{}{}, false
	w.keys = append(w.keys, k)
}

// Clear makes a watcher as new.
func (t *Table) Clear(w *Watcher) {
	if len(w.keys) == 0 {
		return
	}
	for _, k := range w.keys {
		if delete(k.watchers, w); len(k.watchers) == 0 {
			delete(t.byDB[k.db], string(k.name))
			t.keys--
		}
	}
	t.watchers--
	*w = Watcher{}
}

// Changed marks the watchers of a key.
func (t *Table) Changed(db int, name []byte) {
	if k := t.byDB[db][string(name)]; k != nil {
		k.mark()
	}
}

// ChangedIf marks the watchers of each key of a database that passes a test.
func (t *Table) ChangedIf(db int, passes func(name []byte) bool) {
	for _, k := range t.byDB[db] {
		if !k.marked && passes(k.name) {
			k.mark()
		}
	}
}

func (k *key) mark() {
	if k.marked {
		return
	}
	k.marked = true
	for w := range k.watchers {
		w.changed = true
	}
}
