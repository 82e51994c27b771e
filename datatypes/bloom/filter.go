package bloom

import (
	"math"

	"miniredisd/internal/arena"
	"miniredisd/internal/murmur"
)

// A Filter describes one array of bits.
type Filter struct {
	Bytes       int64 // a multiple of 8
	Capacity    int64
	Items       int64
	ErrorRate   float64 // when it is full
	BitsPerItem float64
	Hashes      int // how many bits an item sets

	ref arena.Ref
}

// RedisBloom rounds these constants like this, which decides the number of hashes when the error
// rate is a power of two.
const (
	ln2        = 0.693147180559945
	ln2Squared = 0.480453013918201
)

// design returns the smallest filter for a capacity and an error rate, which is one that ends up
// with half its bits set. It reports false if that is larger than MaxBytes.
func design(capacity, errorRate float64) (Filter, bool) {
	perItem := -preciseLog(errorRate) / ln2Squared
	bits := capacity * perItem
	if bits > 8*MaxBytes || errorRate == 0 { // A tiny rate can be halved to nothing.
		return Filter{}, false
	}
	return Filter{
		Bytes: (max(int64(bits), 1) + 63) / 64 * 8, Capacity: int64(capacity),
		ErrorRate: errorRate, BitsPerItem: perItem, Hashes: int(math.Ceil(ln2 * perItem)),
	}, true
}

// sound reports whether a filter is like one that design would make. It allows some slack, as
// another system's logarithm may differ in its last bit.
func (f *Filter) sound() bool {
	if !(0 < f.ErrorRate && f.ErrorRate < 1) || f.Capacity < 1 || f.Items < 0 || f.Items > f.Capacity {
		return false
	}
	want, ok := design(float64(f.Capacity), f.ErrorRate)
	near := func(a, b, slack int64) bool { return a > 0 && b-slack <= a && a <= b+slack }
	return ok && math.Abs(f.BitsPerItem-want.BitsPerItem) < 1e-9 &&
		f.Bytes%8 == 0 && near(f.Bytes, want.Bytes, 8) && near(int64(f.Hashes), int64(want.Hashes), 1)
}

// A probe picks an item's bits in any filter. Two hashes do the work of any number (Kirsch and
// Mitzenmacher, 2006): the first says where to start, and the second how far to step.
type probe struct{ at, step uint64 }

func probeFor(item []byte) probe {
	start := murmur.Sum64A(item, murmur.Multiplier)
	return probe{start, murmur.Sum64A(item, start)}
}

// next returns the byte that holds the next bit, and a mask for it.
func (p *probe) next(bits []byte) (*byte, byte) {
	i := p.at % (8 * uint64(len(bits)))
	p.at += p.step
	return &bits[i/8], 1 << (i % 8)
}

func (p probe) allSet(bits []byte, hashes int) bool {
	for range hashes {
		if b, mask := p.next(bits); *b&mask == 0 {
			return false
		}
	}
	return true
}

func (p probe) set(bits []byte, hashes int) {
	for range hashes {
		b, mask := p.next(bits)
		*b |= mask
	}
}
