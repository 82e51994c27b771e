package rdb

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/stream"
)

func (d *decoder) stream(t byte) {
	s := stream.Of(d.entry.Value())
	for left := d.count(); left > 0; left-- {
		base := d.string()
		d.require(len(base) == rawIDSize, "a stream's node has a malformed ID")
		d.streamNode(s, t, idOf(base), left == 1)
	}
	d.require(d.count() == s.Len(), "a stream's length is wrong")

	history := stream.History{LastID: d.id(), Added: uint64(s.Len())}
	if t >= typeStream2 {
		d.id() // The first, which the entries give anyway.
		history.MaxDeleted, history.Added = d.id(), d.length()
	}
	d.require(!history.LastID.Less(s.Last()), "a stream has an entry past its last ID")
	d.require(history.Added >= uint64(s.Len()), "a stream has more entries than were ever added")
	s.SetHistory(history)

	for range d.count() {
		d.group(s, t)
	}
	if t >= typeStream4 {
		d.idempotence()
	}
}

func idOf(raw []byte) stream.ID {
	return stream.ID{Ms: binary.BigEndian.Uint64(raw), Seq: binary.BigEndian.Uint64(raw[8:])}
}

func (d *decoder) id() stream.ID    { return stream.ID{Ms: d.length(), Seq: d.length()} }
func (d *decoder) rawID() stream.ID { return idOf(d.bytes(rawIDSize)) }

// streamNode reads a node into a node of our own, so that approximate trimming cuts where it would
// have. See encode_stream.go for the layout.
func (d *decoder) streamNode(s stream.Stream, t byte, base stream.ID, last bool) {
	b, c := &d.batch, d.open(t)
	size := listpack.EmptyWeight + len(c.body)
	d.require(size <= math.MaxInt32, "a stream's entries are too large")
	living, deleted := c.int(), c.int()
	b.Reset()
	for range c.elements(1) {
		b.AddAsIs(listpack.Bytes(c.next().Text(&d.digits)))
	}
	d.require(c.int() == 0, "a stream's node has more names than it says")
	b.streams.Start(&b.Batch)

	// Entries share the node's names, so a small node could stand for a vast amount of text.
	const maxSharing = 256
	names, namesSize, budget := b.Len(), b.Size(), maxSharing*size
	previous, foundLiving, foundDeleted := s.History().LastID, 0, 0
	for c.more() {
		id, flags := d.streamEntry(&c, base, names)
		if flags&entryDeleted != 0 {
			foundDeleted++
			continue
		}
		ownNames := flags&entrySameNames == 0
		if !ownNames {
			budget -= namesSize
		}
		d.require(budget >= 0, "a stream's entries are too large")
		d.require(previous.Less(id) && !id.Less(base), "a stream's entries are out of order")
		b.streams.Add(id, &b.Batch, ownNames)
		previous, foundLiving = id, foundLiving+1
	}
	d.require(living == int64(foundLiving) && deleted == int64(foundDeleted), "a stream's node counts its entries wrongly")
	b.streams.Finish(s, size, foundDeleted, last)
}

// streamEntry reads an entry of a node that has so many names, and leaves its elements in the batch.
func (d *decoder) streamEntry(c *container, base stream.ID, names int) (id stream.ID, flags int64) {
	before, elements := c.taken, names
	flags, id = c.int(), stream.ID{Ms: base.Ms + uint64(c.int()), Seq: base.Seq + uint64(c.int())}
	if flags&entrySameNames == 0 {
		elements = c.elements(2)
	}
	d.batch.Reset()
	for range elements {
		d.batch.Add(c.next())
	}
	used := int64(c.taken - before)
	d.require(elements > 0 && c.int() == used, "a stream's entry is malformed")
	return id, flags
}

// elements takes a count of fields, and returns how many elements they are, at so many each.
func (c *container) elements(each int) int {
	fields := c.int()
	c.s.require(0 <= fields && fields <= int64(len(c.body)), "a stream's node is cut short")
	return each * int(fields)
}

func (d *decoder) group(s stream.Stream, t byte) {
	name := d.string()
	_, repeated := s.Group(name)
	d.require(!repeated, "a stream has a group twice")
	g := s.AddGroup(name, stream.Position{})
	at := s.PositionAt(d.id())
	if t >= typeStream2 {
		at.Read = int64(d.length())
		d.require(at.Read >= stream.Unknown, "a group has read a negative number of entries")
	}
	g.SetPosition(at)

	var pending []stream.Pending
	for i := range d.count() {
		pending = append(pending, stream.Pending{ID: d.rawID(), Time: d.time(), Deliveries: int64(d.length())})
		d.require(i == 0 || pending[i-1].ID.Less(pending[i].ID), "a group's pending entries are out of order")
	}
	for range d.count() {
		d.consumer(g, t, pending)
	}
	if t >= typeStream5 && d.count() > 0 {
		d.refuse("a stream with entries released by XNACK")
	}
	d.require(!slices.ContainsFunc(pending, unowned), "a pending entry has no consumer")
	for _, p := range pending {
		g.SetPending(p)
	}
}

func unowned(p stream.Pending) bool { return p.Owner == stream.Consumer{} }

// consumer reads a consumer, and marks its own among the group's pending entries.
func (d *decoder) consumer(g stream.Group, t byte, pending []stream.Pending) {
	name := d.string()
	_, repeated := g.Consumer(name)
	d.require(!repeated, "a group has a consumer twice")
	c := g.AddConsumer(name, 0)
	seen := d.time()
	*c.Activity() = stream.Activity{Seen: seen, Active: seen}
	if t >= typeStream3 {
		c.Activity().Active = d.time()
	}
	for range d.count() {
		id := d.rawID()
		i := sort.Search(len(pending), func(i int) bool { return !pending[i].ID.Less(id) })
		d.require(i < len(pending) && pending[i].ID == id && unowned(pending[i]), "a consumer holds an entry that is not its own")
		pending[i].Owner = c
	}
}

// idempotence reads what Redis 8 keeps for XADD's IDMP option, which must be unused.
func (d *decoder) idempotence() {
	const defaultSeconds, defaultSize = 100, 100
	if d.length() != defaultSeconds || d.length() != defaultSize || d.length() > 0 {
		d.refuse("a stream with idempotent producers or their settings (IDMP, XCFGSET)")
	}
	d.length() // Two statistics.
	d.length()
}
