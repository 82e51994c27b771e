package stream

import (
	"bytes"
	"errors"
	"fmt"

	"miniredisd/internal/arena"
)

// Check implements datatypes.Collection.
func (s Stream) Check() error {
	c := checker{Stream: s}
	c.tree(s.nodes(), func(it item) {
		n := node(c.own(it.ref()))
		c.require(n.header().base == it.id(), "a node is filed under another ID")
		c.node(n)
	})
	if s.header().inTail {
		c.node(s.tailNode())
	}
	c.require(c.entries == s.Len(), "the length is wrong")
	c.require(!s.History().LastID.Less(c.last), "an entry is past the last ID")
	c.tree(s.groups(), func(it item) { c.group(s.group(it)) })
	c.require(c.owned == s.Owned(), "the total of its blocks is wrong")
	if c.err != nil {
		return fmt.Errorf("stream: %w", c.err)
	}
	return nil
}

// A checker adds up what it meets, and keeps the first fault.
type checker struct {
	Stream
	entries, owned int
	last           ID
	err            error
}

func (c *checker) require(ok bool, fault string) {
	if !ok && c.err == nil {
		c.err = errors.New(fault)
	}
}

func (c *checker) own(ref arena.Ref) []byte {
	block := c.v.Arena().Bytes(ref)
	c.owned += len(block)
	return block
}

func (c *checker) node(n node) {
	h := n.header()
	c.require(c.last.Less(h.base), "nodes overlap")
	at, count := n.start(), 0
	for ; at < n.end(); count++ {
		e, next := n.entryAt(at)
		c.require(c.last.Less(e.ID) && !e.ID.Less(h.base) && !h.top.Less(e.ID), "an entry is out of order")
		c.require(n.before(next) == at, "an entry's two sizes differ")
		c.last, at = e.ID, next
	}
	c.require(at == n.end() && count > 0 && count == int(h.live), "a node's header is wrong")
	c.entries += count
}

func (c *checker) group(g Group) {
	c.own(g.ref)
	c.tree(g.pending(), func(item) {})
	held := 0
	c.tree(g.consumers(), func(it item) {
		consumer := g.consumer(it)
		c.own(consumer.ref)
		c.tree(consumer.pending(), func(it item) {
			p, _ := g.Pending(it.id())
			c.require(p.Owner == consumer, "a consumer holds an entry that it does not own")
			held++
		})
	})
	c.require(held == g.PendingCount(), "a pending entry has no owner")
}

// tree checks an index, and calls check for each of its items.
func (c *checker) tree(t tree, check func(item)) {
	if t.root != 0 {
		c.pages(t, t.root)
	}
	count := 0
	var previous item
	for it := range t.all {
		if previous != nil && t.byName {
			c.require(bytes.Compare(nameOf(t.Bytes(previous.record())), nameOf(t.Bytes(it.record()))) < 0, "names are out of order")
		} else if previous != nil {
			c.require(previous.id().Less(it.id()), "IDs are out of order")
		}
		check(it)
		previous = it
		count++
	}
	c.require(count == t.len, "an index's length is wrong")
}

func (c *checker) pages(t tree, ref arena.Ref) {
	c.own(ref)
	p := t.page(ref)
	c.require(p.count > 0 && p.count <= fanout, "a page is empty or overfull")
	for i := 0; p.height > 0 && i < p.len(); i++ {
		link := p.item(i)
		child := t.page(link.ref())
		c.require(child.height == p.height-1 && child.item(0).id() == link.id(), "a link does not match its page")
		c.pages(t, link.ref())
	}
}
