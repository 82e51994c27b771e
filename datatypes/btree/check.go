package btree

import (
	"bytes"
	"errors"
	"fmt"

	"miniredisd/internal/arena"
)

// Check verifies the invariants, the order of the entries and the header's totals.
func (t Tree) Check() error {
	c := checker{tree: t}
	if t.root != 0 {
		if err := c.node(t.root, t.height); err != nil {
			return err
		}
	}
	if c.count != t.count || c.footprint != t.footprint {
		return fmt.Errorf("btree: found %d entries under %d bytes of nodes, but the header says %d and %d",
			c.count, c.footprint, t.count, t.footprint)
	}
	return nil
}

type checker struct {
	tree             Tree
	previous         Entry
	count, footprint int
}

func (c *checker) node(ref arena.Ref, level int) error {
	t := c.tree
	c.footprint += len(t.Arena.Bytes(ref))
	if level == 0 {
		return c.leaf(t.leaf(ref))
	}
	if t.inner(ref).len == 0 {
		return errors.New("btree: an inner node is empty")
	}
	for _, b := range t.inner(ref).used() {
		if err := c.node(b.child, level-1); err != nil {
			return err
		}
		if want := t.describe(b.child, level-1); b != want {
			return fmt.Errorf("btree: a branch is %+v, but should be %+v", b, want)
		}
	}
	return nil
}

func (c *checker) leaf(l *leaf) error {
	if l.len == 0 {
		return errors.New("btree: a leaf is empty")
	}
	for _, s := range l.used() {
		e := c.tree.Entry(s.ref())
		if hint, inside := l.hint(keyOf(e.Score())); !inside || hint != s.hint() {
			return fmt.Errorf("btree: %q has the wrong hint", e.Member())
		}
		if p := c.previous; p != nil && !Before(p.Score(), p.Member(), e.Score(), e.Member()) {
			return fmt.Errorf("btree: %q is out of order", e.Member())
		}
		c.previous = e
		c.count++
	}
	return nil
}

// Before reports whether one score and member come before another.
func Before(score float64, member []byte, otherScore float64, other []byte) bool {
	return score < otherScore || score == otherScore && bytes.Compare(member, other) < 0
}
