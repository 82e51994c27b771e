package stream

import "miniredisd/internal/arena"

// Pending is the state of an entry that has been delivered and not acknowledged.
type Pending struct {
	ID         ID
	Owner      Consumer
	Time       int64 // of the last delivery, in milliseconds since 1970
	Deliveries int64
}

// The words after the key in an item of a group's index. A consumer's items are keys alone.
const (
	ownerWord = 2 + iota
	timeWord
	deliveriesWord
)

func (g Group) pendingOf(it item) Pending {
	return Pending{it.id(), Consumer{g, arena.Ref(it[ownerWord])}, int64(it[timeWord]), int64(it[deliveriesWord])}
}

// PendingCount returns the number of pending entries.
func (g Group) PendingCount() int { return g.record().pending.len }

// PendingCount returns the number of pending entries that the consumer owns.
func (c Consumer) PendingCount() int { return c.record().pending.len }

// PendingBounds returns the least and the greatest pending ID of a group that has some.
func (g Group) PendingBounds() (first, last ID) {
	return g.pending().first().id(), g.pending().last().id()
}

// Pending returns the state of an entry, if it is pending.
func (g Group) Pending(id ID) (p Pending, found bool) {
	if it := g.pending().find(key{id: id}); it != nil {
		return g.pendingOf(it), true
	}
	return Pending{}, false
}

// AscendPending visits the pending entries from an ID on, until visit returns false. Meanwhile
// SetPending may change those that are there, but none may come or go.
func (g Group) AscendPending(from ID, visit func(Pending) bool) {
	g.pending().ascend(key{id: from}, func(it item) bool { return visit(g.pendingOf(it)) })
}

// AscendPending is Group.AscendPending for the consumer's own, which must not change owner.
func (c Consumer) AscendPending(from ID, visit func(Pending) bool) {
	c.pending().ascend(key{id: from}, func(it item) bool {
		p, _ := c.g.Pending(it.id())
		return visit(p)
	})
}

// SetPending makes an entry pending, or changes its state if it is so already.
func (g Group) SetPending(p Pending) {
	k, owner := key{id: p.ID}, uint64(p.Owner.ref)
	state := [...]uint64{p.ID.Ms, p.ID.Seq, owner, uint64(p.Time), uint64(p.Deliveries)}
	if it := g.pending().find(k); it == nil {
		g.pending().insert(k, state[:]...)
	} else {
		previous := g.pendingOf(it).Owner
		copy(it, state[:])
		if previous == p.Owner {
			return
		}
		previous.pending().remove(k)
	}
	p.Owner.pending().insert(k, state[:ownerWord]...)
}

// Ack ends an entry's time as pending, and reports whether it was.
func (g Group) Ack(id ID) bool {
	p, found := g.Pending(id)
	if found {
		p.Owner.pending().remove(key{id: id})
		g.pending().remove(key{id: id})
	}
	return found
}
