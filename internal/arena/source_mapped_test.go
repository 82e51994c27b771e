//go:build (linux || darwin) && !race

package arena

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIdleMemoryGoesBackToTheSystem(t *testing.T) {
	a := New()
	defer a.Close()
	mapped := func() (size int) {
		for _, r := range a.source.(*mappedSource).regions {
			size += len(r.memory)
		}
		return size
	}
	idle := func() {
		a.Age()
		for a.Trim() {
		}
	}

	for range 2 {
		huge, _ := a.Alloc(50 << 20)
		refs := []Ref{huge}
		for range 1500 {
			ref, _ := a.Alloc(60 << 10)
			refs = append(refs, ref)
		}
		peak := mapped()
		for _, ref := range refs {
			a.Free(ref)
		}
		idle()
		require.Equal(t, peak, mapped(), "pages that were just freed stay warm")
		idle()
		require.Equal(t, regionSize, mapped(), "only the region being cut remains")
	}
}

func TestZeroClearsExactlyWhatItIsGiven(t *testing.T) {
	const size = 5 << 20
	a := New()
	defer a.Close()
	_, block := a.Alloc(size)
	for _, margin := range []int{0, 1, 4096, 5000} {
		copy(block, bytes.Repeat([]byte{1}, size))
		part := block[margin : size-margin]
		a.Zero(part)
		require.Equal(t, len(part), bytes.Count(part, []byte{0}))
		require.Equal(t, 2*margin, bytes.Count(block[:size], []byte{1}))
	}
}
