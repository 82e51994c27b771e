package arena

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestClassesAreTightAndInOrder(t *testing.T) {
	previous := 0
	for class := range classOf(1 << 30) {
		size := sizeOfClass(class)
		for _, request := range []int{previous + 1, size} {
			require.Equal(t, class, classOf(request))
			require.Equal(t, size, BlockSize(request))
		}
		require.LessOrEqual(t, size-previous, max(minBlock, size/16))
		require.LessOrEqual(t, pageSize(size)/size, 1<<slotBits)
		previous = size
	}
}

func TestRefsSurviveStorage(t *testing.T) {
	var stored [RefSize]byte
	ref := makeRef(maxPages-1, 1<<slotBits-2)
	ref.Store(stored[:])
	require.Equal(t, ref, LoadRef(stored[:]))
	require.GreaterOrEqual(t, int64(maxPages)*smallPageSize/2, int64(1)<<40)
}

func TestBlocksKeepTheirContents(t *testing.T) {
	for name, create := range map[string]func() *Arena{"mapped": New, "heap": NewOnHeap} {
		t.Run(name, func(t *testing.T) {
			a, random := create(), rand.New(rand.NewPCG(1, 2))
			defer a.Close()
			var live []Ref
			fill := func(ref Ref) []byte { return bytes.Repeat([]byte{byte(ref % 251)}, len(a.Bytes(ref))) }
			free := func(i int) {
				if !bytes.Equal(fill(live[i]), a.Bytes(live[i])) {
					t.Fatalf("block %d was overwritten", live[i])
				}
				a.Free(live[i])
				live[i] = live[len(live)-1]
				live = live[:len(live)-1]
			}
			for step := range 20_000 {
				if growing := step/5000%2 == 0; len(live) > 0 && (random.IntN(4) == 0) == growing {
					free(random.IntN(len(live)))
				} else {
					size := random.IntN(1 << random.IntN(18))
					ref, block := a.Alloc(size)
					require.Len(t, block, BlockSize(size))
					copy(block, fill(ref))
					live = append(live, ref)
				}
				if step%500 == 0 {
					a.Age()
					a.Trim()
					require.NoError(t, a.Check())
				}
			}
			for len(live) > 0 {
				free(0)
			}
			require.Zero(t, a.Used())
			require.NoError(t, a.Check())
		})
	}
}

func TestCheckSeesADoubleFree(t *testing.T) {
	a := NewOnHeap()
	first, _ := a.Alloc(16)
	a.Alloc(16)
	a.Alloc(16)
	a.Free(first)
	a.Free(first)
	require.ErrorContains(t, a.Check(), "freed twice")
}

func TestAHeapArenaStartsSmall(t *testing.T) {
	a := NewOnHeap()
	for size := 8; size < 100; size += 10 {
		a.Alloc(size)
	}
	require.Less(t, a.Reserved(), int64(8<<10))
}

type recordingOwner struct{ ref Ref }

func (o *recordingOwner) Moved(_, to Ref) { o.ref = to }

func TestATailCarriesItsHeadAndTellsItsOwner(t *testing.T) {
	a := NewOnHeap()
	ref, block := a.Alloc(8)
	copy(block, "headtail")
	owner := &recordingOwner{ref}
	var tail Tail
	tail.Open(a, ref, 4, owner)

	tail.Resize(3, 3)
	require.Equal(t, ref, tail.Ref(), "the block was the right size already")
	require.GreaterOrEqual(t, len(tail.Resize(1000, 4)), 1000)
	require.Equal(t, "headtail", string(a.Bytes(owner.ref)[:8]))
	require.EqualValues(t, BlockSize(1004), a.Used())
}
