package stream

// A group's lag is the number of entries that it has yet to read. Counting them would take time,
// so it is worked out as the number ever added less the number read. That breaks down when an
// entry ahead of the group has been deleted, or when the group was put at some ID in the middle.
// The number is then Unknown until the group gets to a place where it can be told again.

// Unknown stands for a count that cannot be told without counting.
const Unknown = -1

// A ledger is what that arithmetic needs to know of a stream.
type ledger struct {
	History
	first  ID
	length int64
}

func (s Stream) ledger() ledger { return ledger{s.History(), s.First(), int64(s.Len())} }

// gapFrom reports whether an entry at or after an ID has been deleted.
func (l *ledger) gapFrom(id ID) bool { return !l.MaxDeleted.IsZero() && !l.MaxDeleted.Less(id) }

// addedUpTo returns how many entries were ever added up to an ID. That can be told at the end of
// the stream, and at its start if it has no gaps.
func (l *ledger) addedUpTo(id ID) int64 {
	switch {
	case !id.IsZero() && id.Less(l.MaxDeleted):
		return Unknown
	case id == l.LastID:
		return int64(l.Added)
	case l.gapFrom(l.first) || l.first.Less(id):
		return Unknown
	case id == l.first:
		return int64(l.Added) - l.length + 1
	}
	return int64(l.Added) - l.length
}

// Lag returns how many entries the group has yet to read, if that is known.
func (g Group) Lag() (lag int64, known bool) {
	l, at := g.s.ledger(), g.Position()
	if l.length == 0 || at.LastID.Less(l.first) && !l.gapFrom(l.first) {
		return l.length, true
	}
	if at.Read == Unknown || l.gapFrom(at.LastID) {
		at.Read = l.addedUpTo(at.LastID)
	}
	return int64(l.Added) - at.Read, at.Read != Unknown
}

// Advance visits the entries that the group has yet to read, moving it past each, until visit
// returns false.
func (g Group) Advance(visit func(Entry) bool) {
	at := &g.record().Position
	from, ok := at.LastID.Next()
	if !ok {
		return
	}
	l := g.s.ledger()
	g.s.Ascend(from, MaxID(), func(e Entry) bool {
		if at.Read == Unknown || at.LastID.Less(l.first) || l.gapFrom(at.LastID) {
			at.Read = l.addedUpTo(e.ID)
		} else {
			at.Read++
		}
		at.LastID = e.ID
		return visit(e)
	})
}

// PositionAt returns the position of a group that has read up to an ID.
func (s Stream) PositionAt(id ID) Position {
	l := s.ledger()
	return Position{id, l.addedUpTo(id)}
}
