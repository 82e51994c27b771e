package intset

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

func newSet() Set {
	v := datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap()})
	v.Bytes()[0] = 42
	s := Set{Tail: &v.Tail, At: 1}
	s.Create()
	return s
}

func TestLayout(t *testing.T) {
	s := newSet()
	s.Add(127)
	s.Add(-128)
	require.Equal(t, "*\x01\x02\x00\x00\x00\x80\x7f", string(s.Tail.Bytes()[:s.End()]))
	s.Add(1 << 15)
	require.Equal(t, "*\x03\x03\x00\x00\x00\x80\xff\xff\x7f\x00\x00\x00\x80\x00", string(s.Tail.Bytes()[:s.End()]))
}

func TestAgreesWithASortedSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, model := newSet(), []int64{}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				n := rapid.Int64().Draw(t, "n")
				index, found := slices.BinarySearch(model, n)
				require.Equal(t, !found, s.Add(n))
				if !found {
					model = slices.Insert(model, index, n)
				}
			},
			"remove": func(t *rapid.T) {
				n := rapid.Int64().Draw(t, "n")
				want, wantFound := slices.BinarySearch(model, n)
				view := s.Open()
				index, found := view.Find(n)
				require.Equal(t, want, index)
				require.Equal(t, wantFound, found)
				index, found = view.FindNear(n, rapid.IntRange(0, len(model)).Draw(t, "near"))
				require.Equal(t, want, index)
				require.Equal(t, wantFound, found)
				if index < len(model) {
					s.RemoveAt(index)
					model = slices.Delete(model, index, index+1)
				}
			},
			"": func(t *rapid.T) {
				require.NoError(t, s.Check())
				require.EqualValues(t, 42, s.Tail.Bytes()[0])
				require.Len(t, s.Tail.Block(), arena.BlockSize(s.End()))
				view := s.Open()
				require.Equal(t, len(model), view.Len())
				for i, n := range model {
					require.Equal(t, n, view.Get(i))
				}
			},
		})
	})
}
