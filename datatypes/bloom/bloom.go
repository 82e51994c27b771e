// Package bloom is the scalable Bloom filter, which remembers in a few bits each whether it has
// seen an item. It never forgets one, but may claim one that it has not seen.
//
// A filter is an array of bits. Adding an item sets the few that its hashes pick, and an item
// with any of them clear was never added. The error rate holds only up to the capacity that the
// filter was sized for, and it cannot be enlarged, since the items are gone. So a value is a chain
// of filters. When the last is full a larger one is added, with half the error rate, and the
// rates add up to less than twice the first (Almeida and others, "Scalable Bloom Filters", 2007).
//
//	tail  | header | filter 0 | filter 1 | filter 2 |     Only the last takes new items.
//	                    |          |          |
//	blocks           [bits]   [  bits  ]  [      bits      ]
//
// A filter that kept each item's bits in one cache line would be faster. But the sizes, hashes and
// bit order here are RedisBloom's, so that filters can move between the two and give the same
// answers. Prefetch hides the cache misses instead.
package bloom

import (
	"errors"
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

// The limits on a chain.
const (
	MaxCapacity  = 1 << 30 // of the first filter
	MaxExpansion = 1 << 15
	MaxBytes     = 4 << 30 // of bits, in all its filters
	MaxFilters   = 1000    // An error rate cannot be halved much more often than this.

	maxErrorRate = 0.25
)

// The errors of Reserve and Add.
var (
	ErrFull     = errors.New("ERR non scaling filter is full")
	ErrTooLarge = fmt.Errorf("ERR filter would exceed the limit of %d GB or %d sub-filters", MaxBytes>>30, MaxFilters)
)

// A Shape is what a chain is made for.
type Shape struct {
	Capacity   int64   // of the first filter, from 1 to MaxCapacity
	ErrorRate  float64 // between 0 and 1
	Expansion  int64   // how many times more each filter holds than the one before
	NonScaling bool    // It never gains a filter. So it is with an Expansion of 0, too.
}

type header struct {
	owned      int64
	filters    uint32
	expansion  uint16
	nonScaling bool
}

// A Chain is a scalable Bloom filter.
type Chain struct{ v *datatypes.Value }

// Create makes v a chain of no filters. Reserve or LoadHeader must come next.
func Create(v *datatypes.Value) Chain {
	*arena.View[header](v.Resize(arena.SizeOf[header](), 0)) = header{}
	return Chain{v}
}

// Of returns the chain in v.
func Of(v *datatypes.Value) Chain { return Chain{v} }

func (c Chain) header() *header { return arena.View[header](c.v.Bytes()) }

// Filters returns the filters, oldest first. They are valid until the chain is changed.
func (c Chain) Filters() []Filter {
	if c.header().filters == 0 {
		return nil
	}
	return arena.ViewSlice[Filter](c.v.Bytes()[arena.SizeOf[header]():c.Size()])
}

func (c Chain) bits(f *Filter) []byte { return c.v.Arena().Bytes(f.ref)[:f.Bytes] }

// Expansion returns how many times larger the next filter will be, and false if there will be none.
func (c Chain) Expansion() (factor int, scales bool) {
	return int(c.header().expansion), !c.header().nonScaling
}

// Reserve gives a new chain its first filter.
func (c Chain) Reserve(s Shape) error {
	h := c.header()
	h.expansion, h.nonScaling = uint16(s.Expansion), s.NonScaling || s.Expansion == 0
	rate := min(s.ErrorRate, maxErrorRate)
	if !h.nonScaling {
		rate /= 2 // The other half is for all the later filters.
	}
	return c.grow(float64(s.Capacity), rate)
}

// grow adds a filter. The capacity is a float so that no expansion can make it overflow.
func (c Chain) grow(capacity, errorRate float64) error {
	f, ok := design(capacity, errorRate)
	if !ok || c.header().filters == MaxFilters || c.Bytes()+f.Bytes > MaxBytes {
		return ErrTooLarge
	}
	c.push(f)
	return nil
}

// push appends a filter, with all its bits clear.
func (c Chain) push(f Filter) {
	var block []byte
	f.ref, block = c.v.Arena().Alloc(int(f.Bytes))
	c.v.Arena().Zero(block[:f.Bytes])
	c.v.Resize(c.Size()+arena.SizeOf[Filter](), c.Size())
	h := c.header()
	h.owned += int64(len(block))
	h.filters++
	c.Filters()[h.filters-1] = f
}

// Contains reports whether the item seems to have been added.
func (c Chain) Contains(item []byte) bool { return c.contains(probeFor(item)) }

func (c Chain) contains(p probe) bool {
	filters := c.Filters()
	for i := len(filters) - 1; i >= 0; i-- { // The last holds the most.
		if f := &filters[i]; p.allSet(c.bits(f), f.Hashes) {
			return true
		}
	}
	return false
}

// Add adds an item, unless it seems to be there already.
func (c Chain) Add(item []byte) (added bool, err error) {
	p := probeFor(item)
	if c.contains(p) {
		return false, nil
	}
	f := c.last()
	if f.Items >= f.Capacity {
		if c.header().nonScaling {
			return false, ErrFull
		}
		if err := c.grow(float64(f.Capacity)*float64(c.header().expansion), f.ErrorRate/2); err != nil {
			return false, err
		}
		f = c.last()
	}
	p.set(c.bits(f), f.Hashes)
	f.Items++
	return true, nil
}

func (c Chain) last() *Filter { return &c.Filters()[c.header().filters-1] }

// Capacity returns how many items the present filters are made for.
func (c Chain) Capacity() int64 { return c.total(func(f *Filter) int64 { return f.Capacity }) }

// Bytes returns the size of the filters' bits.
func (c Chain) Bytes() int64 { return c.total(func(f *Filter) int64 { return f.Bytes }) }

func (c Chain) total(of func(*Filter) int64) (sum int64) {
	filters := c.Filters()
	for i := range filters {
		sum += of(&filters[i])
	}
	return sum
}
