package snapshot

import (
	"iter"
	"slices"

	"miniredisd/internal/arena"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// largeSize is the most that is written in one step: a millisecond's work at the worst.
const largeSize = 128 << 10

// A large value's record cannot be interrupted by others, so the old values that commands give up
// meanwhile must wait in memory. Large values are therefore written last, when no small one is
// owed any more, unless a command is waiting to change one.
//
// A large entry that is owed neither changes nor moves, so its reference is good until it is settled.
type largeValues struct {
	waiting map[arena.Ref]*keyspace.DB
	perDB   map[*keyspace.DB]int // those waiting, and the current one

	// These may still list entries that have since been written.
	later, hurried []arena.Ref

	deleted      map[arena.Ref]int // the sizes of those whose keys have gone
	deletedBytes int

	current *largeValue
}

// A largeValue is being written by a coroutine, which pauses after each chunk.
type largeValue struct {
	db    *keyspace.DB
	entry object.Object
	next  func() (struct{}, bool)
}

func (l *largeValues) any() bool              { return l.current != nil || len(l.waiting) > 0 }
func (l *largeValues) urgent() bool           { return l.current != nil || len(l.hurried) > 0 }
func (l *largeValues) in(db *keyspace.DB) int { return l.perDB[db] }

func (l *largeValues) add(db *keyspace.DB, ref arena.Ref) {
	if l.waiting[ref] != nil || l.current != nil && l.current.entry.Ref() == ref {
		return
	}
	if l.waiting == nil {
		l.waiting, l.perDB, l.deleted = map[arena.Ref]*keyspace.DB{}, map[*keyspace.DB]int{}, map[arena.Ref]int{}
	}
	l.waiting[ref] = db
	l.perDB[db]++
	l.later = append(l.later, ref)
}

// take returns the value to write next. Its database is nil if the list was out of date.
func (l *largeValues) take() (*keyspace.DB, arena.Ref) {
	list := &l.later
	if len(l.hurried) > 0 {
		list = &l.hurried
	}
	ref := (*list)[0]
	*list = (*list)[1:]
	db := l.waiting[ref]
	delete(l.waiting, ref)
	return db, ref
}

// Hurry moves a large entry that is owed ahead of the walk.
func (s *Snapshot) Hurry(db *keyspace.DB, o *object.Object) {
	l := &s.large
	if l.add(db, o.Ref()); l.waiting[o.Ref()] != nil && !slices.Contains(l.hurried, o.Ref()) {
		l.hurried = append(l.hurried, o.Ref())
	}
}

// Adopt takes charge of a large entry that is owed and about to be deleted, as the walk will not
// find it any more.
func (s *Snapshot) Adopt(db *keyspace.DB, o *object.Object) {
	l, size := &s.large, o.Footprint()
	l.add(db, o.Ref())
	l.deleted[o.Ref()], l.deletedBytes = size, l.deletedBytes+size
}

// stepLarge writes one chunk of a large value.
func (s *Snapshot) stepLarge() {
	l := &s.large
	if l.current == nil {
		db, ref := l.take()
		if db == nil {
			return
		}
		s.flush()
		s.selected = -1
		l.current = s.beginLarge(db, ref)
	}
	if _, more := l.current.next(); !more {
		l.perDB[l.current.db]--
		l.deletedBytes -= l.deleted[l.current.entry.Ref()]
		delete(l.deleted, l.current.entry.Ref())
		s.done++
		l.current.db.Settle(&l.current.entry)
		l.current = nil
	}
}

func (s *Snapshot) beginLarge(db *keyspace.DB, ref arena.Ref) *largeValue {
	v := &largeValue{db: db}
	db.Peek(&v.entry, ref)
	// It always runs to its end, so it needs no stopping.
	v.next, _ = iter.Pull(func(pause func(struct{}) bool) {
		if s.cancelled {
			return
		}
		e := s.options.Encoder
		e.PauseAt = chunkSize
		e.Pause = func() {
			e.Buffer = s.writer.send(e.Buffer)
			pause(struct{}{})
		}
		e.Select(db.CapturedIndex())
		e.Entry(&v.entry)
		s.writer.send(e.Buffer)
	})
	return v
}
