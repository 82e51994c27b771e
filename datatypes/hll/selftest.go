package hll

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// StandardError is the typical error of a count, as a share of it: 1.04 over the root of Size.
const StandardError = 1.04 / 128

// heapStore is a Store on the Go heap.
type heapStore struct{ text []byte }

func (s *heapStore) ResizeText(length int) []byte {
	s.text = append(s.text, make([]byte, max(0, length-len(s.text)))...)[:length]
	return s.text
}

func newOnHeap(text string, maxSparse int64) *Editor {
	store := &heapStore{[]byte(text)}
	return &Editor{HLL: store.text, Store: store, MaxSparse: maxSparse}
}

// SelfTest checks the code on this processor, whose vector kernels the tests may never have met.
// It fills a sparse and a dense HyperLogLog with a million random elements. Along the way their
// registers must be those of a plain array, and their counts near the truth.
func SelfTest(random *rand.Rand) error {
	both := [...]*Editor{newOnHeap(Empty, 3000), newOnHeap(Empty, 0)}
	var want Registers
	var element [8]byte
	for n, checkpoint := 1, 1; n <= 1_000_000; n++ {
		binary.LittleEndian.PutUint64(element[:], random.Uint64())
		index, rank := place(element[:])
		want[index] = max(want[index], rank)
		for _, e := range both {
			_, err := e.Add(element[:])
			if err == nil && n == checkpoint {
				err = e.compare(&want, n)
			}
			if err != nil {
				return fmt.Errorf("after %d elements: %w", n, err)
			}
		}
		if n == checkpoint {
			checkpoint *= 10
		}
	}
	return nil
}

// compare checks h against the registers that n elements should have left.
func (h HLL) compare(want *Registers, n int) error {
	var got Registers
	if err := got.Merge(h); err != nil || got != *want {
		return ErrDamaged
	}
	count, err := h.Count()
	// The constant allows for a few elements that share a register, which is a lot among ten.
	if allowed := 3 + 7*StandardError*float64(n); err == nil && math.Abs(float64(count)-float64(n)) > allowed {
		return fmt.Errorf("the count is %d", count)
	}
	return err
}
