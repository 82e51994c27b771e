package stream

import (
	"bytes"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// The stages of Relocate. The last two are gone through for each group.
const (
	movingNodes = iota
	movingPending
	movingConsumers
)

// What the names in a cursor are of.
const (
	ofGroup = iota
	ofConsumer
)

// maxRepointed is the most pending entries that a consumer may have and still be moved, since each
// refers to it. One that has more is a few dozen bytes beside a page's worth of entries.
const maxRepointed = 1024

// A relocation is one call of Relocate. The cursor is an ID in the index of nodes, in a group's
// pending entries, or in a consumer's.
type relocation struct {
	*arena.Drain
	*datatypes.Cursor
}

// Relocate implements datatypes.Collection.
func (s Stream) Relocate(d *arena.Drain, at *datatypes.Cursor) (more bool) {
	r := relocation{d, at}
	if r.Stage == movingNodes {
		if !r.byID(s.nodes(), func(it item) { it[2] = uint64(d.Offer(it.ref())) }) {
			return true
		}
		r.Stage = movingPending
	}
	groups := s.groups()
	return !r.index(groups, key{name: r.Names[ofGroup]}, func(it item) bool {
		if r.reach(ofGroup, groups, it) {
			r.Stage, r.Names[ofConsumer] = movingPending, nil
			if r.Spent() {
				return false
			}
		}
		it[0] = uint64(d.Offer(it.record()))
		return r.group(s.group(it))
	})
}

func (r relocation) group(g Group) (finished bool) {
	if r.Stage == movingPending {
		if !r.byID(g.pending(), func(item) {}) {
			return false
		}
		r.Stage = movingConsumers
	}
	consumers := g.consumers()
	return r.index(consumers, key{name: r.Names[ofConsumer]}, func(it item) bool {
		if r.reach(ofConsumer, consumers, it) && r.Spent() {
			return false
		}
		if r.Wants(it.record()) && g.consumer(it).PendingCount() <= maxRepointed {
			it[0] = uint64(r.Move(it.record()))
			r.repoint(g.consumer(it))
		}
		return r.byID(g.consumer(it).pending(), func(item) {})
	})
}

// repoint makes a consumer that has moved the owner of its pending entries again.
func (r relocation) repoint(c Consumer) {
	const searchWork = 4
	for held := range c.pending().all {
		c.g.pending().find(key{id: held.id()})[ownerWord] = uint64(c.ref)
		r.Charge(searchWork)
	}
}

// reach puts the cursor at the start of a group or a consumer, unless it is in that one already.
func (r relocation) reach(of int, t tree, it item) (isNew bool) {
	name := nameOf(t.Bytes(it.record()))
	if isNew = !bytes.Equal(name, r.Names[of]); isNew {
		r.Names[of], r.At = append(r.Names[of][:0], name...), [2]uint64{}
	}
	return isNew
}

// byID goes through an index from the cursor's ID on. It never stops where it began, so that each
// call gets further.
func (r relocation) byID(t tree, visit func(item)) (finished bool) {
	from := ID{r.At[0], r.At[1]}
	r.At = [2]uint64{}
	return r.index(t, key{id: from}, func(it item) bool {
		if r.Charge(1); r.Spent() && it.id() != from {
			r.At = [2]uint64(it)
			return false
		}
		visit(it)
		return true
	})
}

// index is tree.ascend that offers the drain each page on its way. visit may move an item's record.
func (r relocation) index(t tree, from key, visit func(item) bool) (finished bool) {
	if t.root == 0 {
		return true
	}
	t.root = r.Offer(t.root)
	return r.page(t, t.page(t.root), from, visit)
}

func (r relocation) page(t tree, p page, from key, visit func(item) bool) (finished bool) {
	i := t.rank(p, from)
	if i > 0 && (p.height > 0 || t.matches(p.item(i-1), from)) {
		i--
	}
	for finished = true; finished && i < p.len(); i++ {
		it := p.item(i)
		if p.height == 0 {
			finished = visit(it)
			continue
		}
		it[2] = uint64(r.Offer(it.ref()))
		child := t.page(it.ref())
		finished = r.page(t, child, from, visit)
		from = key{}             // The later pages are wanted whole, and visit has overwritten the name.
		it[0] = child.item(0)[0] // In an index by name, the least key is a record that may have moved.
	}
	return finished
}
