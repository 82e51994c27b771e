//go:build (linux || darwin) && !race

package arena

import (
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
