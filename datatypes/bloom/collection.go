package bloom

import (
	"errors"
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
	"miniredisd/internal/cpu"
)

// Len returns the number of items that have been added.
func (c Chain) Len() int { return int(c.total(func(f *Filter) int64 { return f.Items })) }

// Spent is always false: a chain is reserved empty, and nothing is ever taken out.
func (Chain) Spent() bool { return false }

// Encoding returns what Redis says of any module's value.
func (Chain) Encoding() string { return "raw" }

// Size implements datatypes.Collection.
func (c Chain) Size() int {
	return arena.SizeOf[header]() + int(c.header().filters)*arena.SizeOf[Filter]()
}

// Owned implements datatypes.Collection.
func (c Chain) Owned() int { return int(c.header().owned) }

// Unshare implements datatypes.Collection.
func (c Chain) Unshare() {
	filters := c.Filters()
	for i := range filters {
		bits := c.bits(&filters[i])
		ref, block := c.v.Arena().Alloc(len(bits))
		copy(block, bits)
		filters[i].ref = ref
	}
}

// FreeSome implements datatypes.Collection.
func (c Chain) FreeSome() (more bool) {
	h := c.header()
	for range min(h.filters, datatypes.FreeStep) {
		c.v.Arena().Free(c.last().ref)
		h.filters--
	}
	return h.filters > 0
}

// Prefetch loads the item's bits in the last filter, where an item is looked for first.
func (c Chain) Prefetch(hint *datatypes.Hint) (more bool) {
	const fewLines, mostHashes = 256, 16
	f := c.last()
	if f.Bytes <= fewLines || hint.Member == nil {
		c.v.Arena().Prefetch(f.ref)
		return false
	}
	p, bits := probeFor(hint.Member), c.bits(f)
	for range min(f.Hashes, mostHashes) {
		b, _ := p.next(bits)
		cpu.PrefetchByte(b)
	}
	return false
}

// Check implements datatypes.Collection.
func (c Chain) Check() error {
	owned := 0
	for i, f := range c.Filters() {
		block := c.v.Arena().Bytes(f.ref)
		if !f.sound() || len(block) != arena.BlockSize(int(f.Bytes)) {
			return fmt.Errorf("bloom: filter %d is unsound: %+v", i, f)
		}
		owned += len(block)
	}
	if owned == 0 || owned != c.Owned() {
		return errors.New("bloom: the header disagrees with the filters")
	}
	return nil
}
