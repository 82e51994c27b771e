package hash

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Pick visits fields that are not due, picked at random. It removes the due fields that get in
// its way, so that each slows down one call at most, and returns how many those were.
func (h Hash) Pick(pick datatypes.Pick, now int64, visit Visitor) (removed int) {
	if !h.isTable() {
		p := h.pack()
		removed = p.expire(now)
		p.Pick(pick, p.stride, func(rest []byte) { h.visitRecord(p, rest, now, visit) })
		return removed
	}
	t := h.table()
	visitEntry := func(ref arena.Ref) { h.visitEntry(ref, now, visit) }
	if h.Earliest() < now && (pick.Repeats || pick.Count < t.Len()) {
		return t.pickAmongDue(pick, now, visitEntry)
	}
	pick.Entries(&t.Table.Table, visitEntry)
	return 0
}

// pickAmongDue draws entries until it has enough that are not due, or there are no others.
func (t *table) pickAmongDue(pick datatypes.Pick, now int64, visit func(arena.Ref)) (removed int) {
	taken := map[arena.Ref]bool{}
	for wanted := pick.Count; wanted > 0 && len(taken) < t.Len(); {
		switch ref := t.Random(pick.Random); {
		case deadlineOf(t.entry(ref)) < now:
			t.remove(t.Hash(ref), ref)
			removed++
		case !taken[ref]:
			visit(ref)
			if wanted--; !pick.Repeats {
				taken[ref] = true
			}
		}
	}
	return removed
}
