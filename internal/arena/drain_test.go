package arena

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADrainEmptiesWhatIsSpareAndReopensTheRest(t *testing.T) {
	for _, a := range []*Arena{New(), NewOnHeap()} {
		defer a.Close()
		random := rand.New(rand.NewPCG(1, 1))
		var all, kept []Ref
		for i := range 9000 {
			ref, _ := a.Alloc([]int{100, 1000, 5000}[i%3])
			all = append(all, ref)
		}
		content := func(i int, ref Ref) []byte { return bytes.Repeat([]byte{byte(i)}, len(a.Bytes(ref))) }
		for _, ref := range all {
			if random.IntN(10) > 0 {
				a.Free(ref)
				continue
			}
			copy(a.Bytes(ref), content(len(kept), ref))
			kept = append(kept, ref)
		}

		// The first drain is offered only half of the blocks, and so cannot empty all that it chose.
		for _, offered := range [][]Ref{kept[:len(kept)/2], kept} {
			reserved, d := a.Reserved(), a.NewDrain()
			for d.Choose() {
				continue
			}
			for i, ref := range offered {
				offered[i] = d.Offer(ref)
			}
			require.NoError(t, a.Check())
			require.Equal(t, len(offered) == len(kept), d.Dry())
			for d.Reopen() {
				continue
			}
			require.NoError(t, a.Check())
			require.Equal(t, reserved-d.Emptied(), a.Reserved(), "moving took no new page")
		}
		require.Zero(t, a.Spare())
		for i, ref := range kept {
			require.Equal(t, content(i, ref), a.Bytes(ref))
		}

		a.TrimTo(0)
		require.Equal(t, a.Reserved(), a.Resident())
	}
}
