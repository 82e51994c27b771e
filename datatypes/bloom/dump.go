package bloom

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// A chain travels as a header, then as chunks of its filters' bits laid end to end. The header is
// a dumpedChain and a dumpedFilter for each filter, little-endian and without padding.

type dumpedChain struct {
	Items                       int64
	Filters, Options, Expansion uint32
}

type dumpedFilter struct {
	Bytes, Bits, Items     int64
	ErrorRate, BitsPerItem float64
	Hashes                 uint32
	Capacity               int64
	Log2Bits               uint8 // Zero, except in the filters of early versions of RedisBloom.
}

const (
	optionsUsual     = 1 | 4 // Sizes are not rounded to a power of two, and hashes have 64 bits.
	optionNonScaling = 8

	maxChunk = 16 << 20
)

// The errors of loading, as RedisBloom words them.
var (
	ErrBadData     = errors.New("ERR received bad data")
	ErrBadOffset   = errors.New("ERR invalid offset - no link found")
	ErrChunkTooBig = errors.New("ERR invalid chunk - Too big for current filter")
)

// Options returns RedisBloom's flags for the chain.
func (c Chain) Options() uint32 {
	if c.header().nonScaling {
		return optionsUsual | optionNonScaling
	}
	return optionsUsual
}

// Bits returns the bits of the ith filter, in place.
func (c Chain) Bits(i int) []byte { return c.bits(&c.Filters()[i]) }

// Header describes all of the chain but its bits.
func (c Chain) Header() []byte {
	h := c.header()
	chain := dumpedChain{int64(c.Len()), h.filters, c.Options(), uint32(h.expansion)}
	// Append fails only for a type that has no fixed size.
	b, _ := binary.Append(nil, binary.LittleEndian, chain)
	for _, f := range c.Filters() {
		b, _ = binary.Append(b, binary.LittleEndian, dumpedFilter{
			Bytes: f.Bytes, Bits: 8 * f.Bytes, Items: f.Items, ErrorRate: f.ErrorRate,
			BitsPerItem: f.BitsPerItem, Hashes: uint32(f.Hashes), Capacity: f.Capacity,
		})
	}
	return b
}

// LoadHeader gives a new chain the filters that a header describes, with all their bits clear.
func (c Chain) LoadHeader(b []byte) error {
	chain, filters, err := parseHeader(bytes.NewReader(b))
	if err != nil {
		return err
	}
	h := c.header()
	h.expansion, h.nonScaling = uint16(chain.Expansion), chain.Options&optionNonScaling != 0
	for _, f := range filters {
		c.push(f)
	}
	return nil
}

func parseHeader(r *bytes.Reader) (chain dumpedChain, filters []Filter, err error) {
	if binary.Read(r, binary.LittleEndian, &chain) != nil || !chain.sound() {
		return chain, nil, ErrBadData
	}
	var items, size int64
	for range chain.Filters {
		var d dumpedFilter
		err := binary.Read(r, binary.LittleEndian, &d)
		f := Filter{
			Bytes: d.Bytes, Capacity: d.Capacity, Items: d.Items,
			ErrorRate: d.ErrorRate, BitsPerItem: d.BitsPerItem, Hashes: int(d.Hashes),
		}
		if size += min(max(f.Bytes, 0), MaxBytes+1); err == nil && size > MaxBytes {
			return chain, nil, ErrTooLarge
		}
		if err != nil || !f.sound() || d.Bits != 8*d.Bytes || d.Log2Bits != 0 {
			return chain, nil, ErrBadData
		}
		filters, items = append(filters, f), items+f.Items
	}
	if r.Len() > 0 || items != chain.Items {
		return chain, nil, ErrBadData
	}
	return chain, filters, nil
}

func (d dumpedChain) sound() bool {
	return 0 < d.Filters && d.Filters <= MaxFilters && d.Expansion <= MaxExpansion &&
		(d.Options == optionsUsual && d.Expansion > 0 || d.Options == optionsUsual|optionNonScaling)
}

// Chunk returns some of the bits from an offset on, in place. Past the end it is empty.
func (c Chain) Chunk(offset int64) []byte {
	rest := c.restOfFilter(offset)
	return rest[:min(len(rest), maxChunk)]
}

// LoadChunk overwrites the bits at an offset. A chunk carries no checksum, so all that can be
// checked is that it lies within one filter.
func (c Chain) LoadChunk(offset int64, chunk []byte) error {
	rest := c.restOfFilter(offset)
	switch {
	case offset < 0:
		return ErrBadData
	case rest == nil:
		return ErrBadOffset
	case len(chunk) > len(rest):
		return ErrChunkTooBig
	}
	copy(rest, chunk)
	return nil
}

func (c Chain) restOfFilter(offset int64) []byte {
	for _, f := range c.Filters() {
		if offset < 0 {
			break
		}
		if offset < f.Bytes {
			return c.bits(&f)[offset:]
		}
		offset -= f.Bytes
	}
	return nil
}
