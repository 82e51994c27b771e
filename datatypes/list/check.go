package list

import (
	"errors"
	"fmt"

	"miniredisd/datatypes/listpack"
)

// Check verifies each run, and the totals in the header.
func (l List) Check() error {
	var count, weight int
	for i := range l.runs() {
		var r run
		l.read(&r, i)
		if err := r.check(); err != nil {
			return fmt.Errorf("list: run %d %w", i, err)
		}
		count += r.count
		weight += r.weight
	}
	if l.isSmall() {
		return nil
	}

	h := l.large()
	owned := len(l.v.Arena().Bytes(h.directory))
	for _, n := range l.nodes() {
		owned += len(l.v.Arena().Bytes(n.ref))
	}
	if count != h.count || weight != h.weight || owned != h.owned {
		return fmt.Errorf("list: found count %d, weight %d and %d bytes, but the header is %+v", count, weight, owned, *h)
	}
	return nil
}

func (r *run) check() error {
	if r.start > r.end || r.end >= len(r.block) {
		return errors.New("is outside its block")
	}
	if r.node != nil && (r.count == 0 || r.node.alone && r.count > 1) {
		return fmt.Errorf("may not have %d elements", r.count)
	}
	c, count, weight := r.edge(Left), 0, 0
	for ; c.At < r.end; count++ {
		var e listpack.Element
		e, c = c.Next(r.block)
		weight += weightOf(e)
	}
	if c != r.edge(Right) || c.Back(r.block, count) != r.edge(Left) {
		return errors.New("has a broken joint")
	}
	if count != r.count || weight != r.weight {
		return fmt.Errorf("has count %d and weight %d, not %d and %d", count, weight, r.count, r.weight)
	}
	return nil
}
