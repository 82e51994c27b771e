package hash

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// Pick visits fields that are not due, picked at random. It removes the due fields that get in
// its way, so that each slows down one call at most, and returns how many those were. It tells
// going the name of each.
func (h Hash) Pick(pick datatypes.Pick, now int64, going func(field []byte), visit Visitor) (removed int) {
	if !h.isTable() {
		p := h.pack()
		removed = h.expirePacked(now, going)
		p.Pick(pick, p.stride, func(rest []byte) { h.visitRecord(p, rest, now, visit) })
		return removed
	}
	t := h.table()
	visitEntry := func(ref arena.Ref) { h.visitEntry(ref, now, visit) }
	if h.Earliest() < now && (pick.Repeats || pick.Count < t.Len()) {
		return t.pickAmongDue(pick, now, going, visitEntry)
	}
	pick.Entries(&t.Table.Table, visitEntry)
	return 0
}

// pickAmongDue draws entries until it has enough that are not due, or there are no others.
func (t *table) pickAmongDue(pick datatypes.Pick, now int64, going func(field []byte), visit func(arena.Ref)) (removed int) {
	taken := map[arena.Ref]bool{}
	for wanted := pick.Count; wanted > 0 && len(taken) < t.Len(); {
		switch ref := t.Random(pick.Random); {
		case deadlineOf(t.entry(ref)) < now:
			going(t.Key(ref))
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
