package acl

import "slices"

const (
	// A denial is counted into an entry like it, if that is among the latest few and this recent.
	groupEntries = 10
	groupMillis  = 60_000

	// MaxLogged is how much of a name an entry keeps, since the client chooses its size.
	MaxLogged = 1024
)

// An Event is what denials that are counted together have in common.
type Event struct {
	Reason   Reason
	Context  string // toplevel, multi or lua
	Object   string
	Username string
}

// An Entry is one or more denials.
type Entry struct {
	Event
	ID, Count        int64
	Created, Updated int64  // Unix time in milliseconds
	Client           string // the latest one's line in CLIENT LIST
}

// A Log is the latest denials. The zero Log is empty.
type Log struct {
	entries []Entry // oldest first
	nextID  int64
}

// Add records a denial, and then keeps at most limit entries.
func (l *Log) Add(event Event, client string, now int64, limit int) {
	entry := Entry{Event: event, ID: l.nextID, Created: now}
	for i := len(l.entries) - 1; i >= max(0, len(l.entries)-groupEntries); i-- {
		if old := l.entries[i]; old.Event == event && now-old.Updated <= groupMillis {
			entry, l.entries = old, slices.Delete(l.entries, i, i+1)
			break
		}
	}
	if entry.Count++; entry.Count == 1 {
		l.nextID++
	}
	entry.Updated, entry.Client = now, client
	l.entries = append(l.entries, entry)
	l.entries = l.entries[max(0, len(l.entries)-limit):]
}

// Latest returns up to n entries, newest first.
func (l *Log) Latest(n int) []Entry {
	latest := slices.Clone(l.entries[len(l.entries)-min(n, len(l.entries)):])
	slices.Reverse(latest)
	return latest
}

// Clear drops the entries. Their IDs are not used again.
func (l *Log) Clear() { l.entries = nil }
