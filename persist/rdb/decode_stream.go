package rdb

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strconv"

	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/stream"
)

func (d *decoder) stream(t byte) {
	s := stream.Of(d.entry.Value())
	for range d.count() {
		base := d.string()
		d.require(len(base) == rawIDSize, "a stream's node has a malformed ID")
		d.streamNode(s, idOf(base))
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

// A nodeReader takes elements from the front of a stream's node.
type nodeReader struct {
	s    *source
	rest []listpack.Element
}

func (r *nodeReader) take(n int64) []listpack.Element {
	r.s.require(0 <= n && n <= int64(len(r.rest)), "a stream's node is cut short")
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *nodeReader) int() int64 {
	n, ok := r.take(1)[0].Int()
	r.s.require(ok, "a stream's node has text in place of a number")
	return n
}

// streamFields is the names and values of one entry, as text.
type streamFields struct {
	texts  [][]byte
	digits []byte
}

func (f *streamFields) add(e listpack.Element) {
	n, isInt := e.Int()
	if !isInt {
		f.texts = append(f.texts, e.Text(nil))
		return
	}
	start := len(f.digits)
	f.digits = strconv.AppendInt(f.digits, n, 10)
	f.texts = append(f.texts, f.digits[start:])
}

// streamNode reads a node into a node of our own, so that approximate trimming cuts where it would
// have. See encode_stream.go for the layout.
func (d *decoder) streamNode(s stream.Stream, base stream.ID) {
	r := nodeReader{&d.source, d.listpack()}
	// Entries share the node's names, so a small node could stand for a vast amount of text.
	const maxSharing = 256
	budget := 0
	for _, e := range r.rest {
		budget += maxSharing * (e.Size() + 1)
	}

	living, deleted := r.int(), r.int()
	names := r.take(r.int())
	d.require(r.int() == 0, "a stream's node has more names than it says")
	limits := stream.NodeLimits{Entries: 1}
	for len(r.rest) > 0 {
		id, flags := d.streamEntry(&r, base, names)
		if flags&entryDeleted != 0 {
			deleted--
			continue
		}
		size := stream.TextSize(d.fields.texts)
		budget -= size
		d.require(size <= stream.MaxEntryBytes && budget >= 0, "a stream's entries are too large")
		d.require(s.History().LastID.Less(id) && !id.Less(base), "a stream's entries are out of order")
		s.Add(id, d.fields.texts, limits)
		living, limits = living-1, stream.NodeLimits{}
	}
	d.require(living == 0 && deleted == 0, "a stream's node counts its entries wrongly")
}

// streamEntry reads an entry, and leaves its fields in d.fields.
func (d *decoder) streamEntry(r *nodeReader, base stream.ID, names []listpack.Element) (id stream.ID, flags int64) {
	f, before := &d.fields, len(r.rest)
	f.texts, f.digits = f.texts[:0], f.digits[:0]
	flags, id = r.int(), stream.ID{Ms: base.Ms + uint64(r.int()), Seq: base.Seq + uint64(r.int())}
	if flags&entrySameNames != 0 {
		for i, value := range r.take(int64(len(names))) {
			f.add(names[i])
			f.add(value)
		}
	} else {
		for _, e := range r.take(2 * min(max(r.int(), 0), math.MaxInt32)) {
			f.add(e)
		}
	}
	used := int64(before - len(r.rest))
	d.require(len(f.texts) > 0 && r.int() == used, "a stream's entry is malformed")
	return id, flags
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
