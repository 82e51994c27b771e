// Package stream is a log of entries in order of their IDs, with groups of consumers that share
// the reading of it.
//
// # Layout
//
//	tail   | header | newest node … |
//	          |  |
//	          |  +- nodes, by first ID ---> node, node, node …
//	          +---- groups, by name ------> group
//	                                         +- pending, by ID: owner, time, deliveries
//	                                         +- consumers, by name ---> consumer
//	                                                                     +- pending, by ID
//
//	node   | header | field names | entry | entry | … |
//	entry  | size of body, mark | ms - the node's ms | seq | body | size |
//
// The five indexes are one B+tree (index.go), where Redis has radix trees.
//
// A node is a run of about a hundred entries. The newest lives in the tail, so a small stream is a
// single block, and adding to a stream of any size touches only the block that holds its key. A
// full node is copied out to a block that fits it exactly.
//
// An entry starts with three varints. Its body is just its values, as listpack elements, if it has
// the same field names as the node's first entry. Otherwise it is marked, and its body is a count
// and then names and values in turn. The size at its end is for walking backwards.
//
// Entries depend on their node's header and not on each other, so deleting one just closes the
// gap. Redis marks it instead, and keeps its bytes until the whole node goes.
//
// # Invariants
//
//   - No node is empty, and IDs rise through the nodes to at most LastID.
//   - Each pending ID of a group is in the index of its owner, and of no other consumer.
//   - A pending ID may outlive its entry.
package stream

import (
	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// A Stream is a handle on a stream.
type Stream struct{ v *datatypes.Value }

// History is what a stream remembers of entries that may be gone.
type History struct {
	LastID     ID     // the greatest that has been given out
	MaxDeleted ID     // the greatest that Delete has removed; trimming does not count
	Added      uint64 // how many entries there have ever been
}

type header struct {
	History
	length, owned int
	nodes, groups index
	inTail        bool // A node follows. Otherwise the newest, if any, is the last in the index.
}

const headerSize = 96

// Create makes v an empty stream.
func Create(v *datatypes.Value) Stream {
	*arena.View[header](v.Resize(headerSize, 0)) = header{}
	return Stream{v}
}

// Of returns the stream in v.
func Of(v *datatypes.Value) Stream { return Stream{v} }

func (s Stream) header() *header   { return arena.View[header](s.v.Bytes()) }
func (s Stream) store() store      { return store{s.v.Arena(), &s.header().owned} }
func (s Stream) nodes() tree       { return tree{index: &s.header().nodes, store: s.store()} }
func (s Stream) groups() tree      { return tree{index: &s.header().groups, store: s.store(), byName: true} }
func (s Stream) tailNode() node    { return s.v.Bytes()[headerSize:] }
func (s Stream) node(it item) node { return s.v.Arena().Bytes(it.ref()) }

// newest returns the last node, or nil.
func (s Stream) newest() node {
	switch h := s.header(); {
	case h.inTail:
		return s.tailNode()
	case h.nodes.len > 0:
		return s.node(s.nodes().last())
	}
	return nil
}

// oldest returns the first node of a stream that is not empty.
func (s Stream) oldest() node {
	if s.header().nodes.len == 0 {
		return s.tailNode()
	}
	return s.node(s.nodes().first())
}

// nodeFor returns the last node that starts at or before an ID, or nil.
func (s Stream) nodeFor(id ID) node {
	if s.header().inTail && !id.Less(s.tailNode().header().base) {
		return s.tailNode()
	}
	if it := s.nodes().floor(key{id: id}); it != nil {
		return s.node(it)
	}
	return nil
}

// fitTail gives up the tail's spare room if there is much of it.
func (s Stream) fitTail() {
	if size := s.Size(); wasteful(size, len(s.v.Bytes())) {
		s.v.Resize(size, size)
	}
}

// History returns what the stream remembers.
func (s Stream) History() History { return s.header().History }

// SetHistory replaces what the stream remembers. It must cover the entries that are there.
func (s Stream) SetHistory(h History) { s.header().History = h }

// Scratch returns room for Entry.Next.
func (s Stream) Scratch() *[2]datatypes.Digits { return &s.v.Scratch }

// Nodes returns the number of nodes.
func (s Stream) Nodes() int {
	if s.header().inTail {
		return s.header().nodes.len + 1
	}
	return s.header().nodes.len
}

// IndexPages returns the number of pages in the index of nodes.
func (s Stream) IndexPages() int {
	if t := s.nodes(); t.root != 0 {
		return t.countPages(t.root)
	}
	return 0
}

// Len returns the number of entries.
func (s Stream) Len() int { return s.header().length }

// Spent is always false: an empty stream keeps its last ID and its groups.
func (Stream) Spent() bool { return false }

// Encoding implements datatypes.Collection.
func (Stream) Encoding() string { return "stream" }

// Size implements datatypes.Collection.
func (s Stream) Size() int {
	if s.header().inTail {
		return headerSize + s.tailNode().end()
	}
	return headerSize
}

// Owned implements datatypes.Collection.
func (s Stream) Owned() int { return s.header().owned }

// Unshare implements datatypes.Collection.
func (s Stream) Unshare() {
	s.header().owned = 0
	s.nodes().unshare(func(it item) { it[2] = uint64(s.store().duplicate(it.ref())) })
	s.groups().unshare(func(it item) {
		it[0] = uint64(s.store().duplicate(it.record()))
		s.group(it).unshare()
	})
}

// FreeSome implements datatypes.Collection.
func (s Stream) FreeSome() (more bool) {
	nodes, groups := s.nodes(), s.groups()
	for range datatypes.FreeStep {
		switch {
		case nodes.len > 0:
			last := nodes.last()
			nodes.free(last.ref())
			nodes.remove(key{id: last.id()})
		case groups.len > 0:
			s.group(groups.last()).dismantle()
		default:
			return false
		}
	}
	return s.Owned() > 0
}

// Prefetch implements datatypes.Collection. The member is the name of a group. Most commands need
// only the tail, which has come with the key.
func (s Stream) Prefetch(hint *datatypes.Hint) (more bool) {
	groups := s.groups()
	if hint.Member == nil || groups.len == 0 {
		return false
	}
	if hint.Round == 0 {
		groups.Prefetch(groups.root)
		return groups.len == 1
	}
	groups.Prefetch(groups.first().record())
	return false
}
