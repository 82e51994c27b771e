package stream

import "miniredisd/internal/arena"

// A Group is a handle on a consumer group, which hands each entry to one of its consumers and
// keeps it pending until it is acknowledged.
type Group struct {
	s   Stream
	ref arena.Ref
}

// A Position is how far a group has read.
type Position struct {
	LastID ID
	Read   int64 // how many entries were ever added up to LastID, or Unknown
}

type groupRecord struct {
	_ label
	Position
	pending, consumers index
}

func (s Stream) group(it item) Group { return Group{s, it.record()} }
func (g Group) record() *groupRecord { return arena.At[groupRecord](g.s.v.Arena(), g.ref, 0) }
func (g Group) pending() tree        { return tree{index: &g.record().pending, store: g.s.store()} }
func (g Group) consumers() tree {
	return tree{index: &g.record().consumers, store: g.s.store(), byName: true}
}

// Group returns the group with a name.
func (s Stream) Group(name []byte) (g Group, found bool) {
	if it := s.groups().find(key{name: name}); it != nil {
		return s.group(it), true
	}
	return Group{}, false
}

// AddGroup creates a group with a name that no other has.
func (s Stream) AddGroup(name []byte, at Position) Group {
	g := Group{s, s.groups().addRecord(arena.SizeOf[groupRecord](), name)}
	g.SetPosition(at)
	return g
}

// GroupCount returns the number of groups.
func (s Stream) GroupCount() int { return s.header().groups.len }

// Groups visits the groups in order of their names.
func (s Stream) Groups(visit func(Group) bool) {
	s.groups().all(func(it item) bool { return visit(s.group(it)) })
}

// Stream returns the stream that the group reads.
func (g Group) Stream() Stream { return g.s }

// Name returns the group's name, in place.
func (g Group) Name() []byte { return nameOf(g.s.v.Arena().Bytes(g.ref)) }

// Position returns how far the group has read.
func (g Group) Position() Position { return g.record().Position }

// SetPosition moves the group, and leaves its pending entries as they are.
func (g Group) SetPosition(at Position) { g.record().Position = at }

// Delete removes the group with all that it holds.
func (g Group) Delete() {
	for more := true; more; {
		more = g.dismantle()
	}
}

// dismantle frees one page or record of the group, and reports whether anything is left of it.
func (g Group) dismantle() (more bool) {
	switch pending, consumers := g.pending(), g.consumers(); {
	case pending.len > 0:
		pending.shed()
	case consumers.len == 0:
		g.s.groups().removeRecord(g.ref)
		return false
	default:
		if c := g.consumer(consumers.last()); c.PendingCount() > 0 {
			c.pending().shed()
		} else {
			consumers.removeRecord(c.ref)
		}
	}
	return true
}

// unshare replaces the blocks that the group's record leads to with copies.
func (g Group) unshare() {
	g.pending().unshare(func(item) {})
	g.consumers().unshare(func(it item) {
		it[0] = uint64(g.s.store().duplicate(it.record()))
		c := g.consumer(it)
		c.pending().unshare(func(held item) { g.pending().find(key{id: held.id()})[ownerWord] = uint64(c.ref) })
	})
}
