package set

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

var defaults = Limits{Integers: 512, Pack: datatypes.PackLimits{Entries: 128, Value: 64}}

func newHeap() *datatypes.Heap {
	return &datatypes.Heap{Arena: arena.NewOnHeap(), Hasher: hashtable.NewRepeatableHasher(1)}
}

// numbered returns a set of n members, made from a format and the numbers from zero.
func numbered(heap *datatypes.Heap, format string, n int) Set {
	s := Create(datatypes.NewValue(heap))
	for i := range n {
		s.Add(fmt.Appendf(nil, format, i), defaults)
	}
	return s
}

func free(s Set) (steps int) {
	for steps = 1; s.FreeSome(); {
		steps++
	}
	s.v.Arena().Free(s.v.Ref())
	return steps
}

func sorted(elements func(yield func(listpack.Element) bool)) (members []string) {
	for e := range elements {
		members = append(members, string(e.Text(new(datatypes.Digits))))
	}
	slices.Sort(members)
	return members
}

func drawLimits(t *rapid.T) Limits {
	return Limits{
		Integers: rapid.SampledFrom([]int{0, 5, 40}).Draw(t, "integers"),
		Pack:     datatypes.PackLimits{Entries: rapid.SampledFrom([]int{0, 8, 30}).Draw(t, "entries"), Value: 10},
	}
}

// drawMembers returns a source of either integers alone or all kinds of member.
func drawMembers(t *rapid.T) *rapid.Generator[string] {
	small := rapid.Map(rapid.IntRange(-20, 60), strconv.Itoa)
	if rapid.Bool().Draw(t, "integers alone") {
		return rapid.OneOf(small, rapid.Map(rapid.Int(), strconv.Itoa))
	}
	return rapid.OneOf(small, rapid.SampledFrom([]string{"", "a", "b", "07", "-0", "c", "d", strings.Repeat("x", 300)}))
}

func TestAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heap, random := newHeap(), rand.New(rand.NewPCG(1, 2))
		s, model := Create(datatypes.NewValue(heap)), map[string]bool{}
		limits, members := drawLimits(t), drawMembers(t)
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				var batch [][]byte
				before := len(model)
				for _, member := range rapid.SliceOfN(members, 1, 20).Draw(t, "members") {
					batch, model[member] = append(batch, []byte(member)), true
				}
				require.Equal(t, len(model)-before, s.AddAll(batch, limits))
			},
			"remove": func(t *rapid.T) {
				member := members.Draw(t, "member")
				require.Equal(t, model[member], s.Contains([]byte(member)))
				require.Equal(t, model[member], s.Remove([]byte(member)))
				delete(model, member)
			},
			"pop": func(t *rapid.T) {
				count := rapid.IntRange(0, len(model)/2).Draw(t, "count")
				left := len(model) - count
				s.Pop(random, count, func(member []byte) { delete(model, string(member)) })
				require.Len(t, model, left)
			},
			"scan": func(t *rapid.T) {
				seen := map[string]bool{}
				visit := func(member []byte) { seen[string(member)] = true }
				for cursor := s.Scan(0, visit); cursor != 0; {
					cursor = s.Scan(cursor, visit)
				}
				require.Equal(t, model, seen)
			},
			"copy": func(*rapid.T) {
				twin := Of(datatypes.NewValue(heap))
				copy(twin.v.Resize(s.Size(), 0), s.v.Bytes()[:s.Size()])
				twin.Unshare()
				free(s)
				s = twin
			},
			"": func(t *rapid.T) {
				require.NoError(t, s.Check())
				require.Equal(t, len(model), s.Len())
				require.Equal(t, slices.Sorted(maps.Keys(model)), sorted(s.Elements))
				require.EqualValues(t, heap.Arena.Used(), len(s.v.Block())+s.Owned())
			},
		})
		free(s)
		require.Zero(t, heap.Arena.Used())
	})
}

func TestAlgebraAgreesWithCounting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heap, owners := newHeap(), map[string]int{}
		sets := make([]Set, rapid.IntRange(1, 4).Draw(t, "sets"))
		for i := range sets {
			sets[i] = Create(datatypes.NewValue(heap))
			limits, members := drawLimits(t), drawMembers(t)
			for range rapid.SampledFrom([]int{1, 7, 150}).Draw(t, "size") {
				if member := members.Draw(t, "member"); sets[i].Add([]byte(member), limits) {
					owners[member]++
				}
			}
		}
		ownedBy := func(n int) (members []string) {
			for _, member := range sorted(sets[0].Elements) {
				if owners[member] == n {
					members = append(members, member)
				}
			}
			return members
		}

		union := Create(datatypes.NewValue(heap))
		union.Merge(sets, drawLimits(t))
		require.Equal(t, slices.Sorted(maps.Keys(owners)), sorted(union.Elements))
		require.Equal(t, ownedBy(1), sorted(func(yield func(listpack.Element) bool) { sets[0].Without(sets[1:], yield) }))
		require.Equal(t, ownedBy(len(sets)), sorted(func(yield func(listpack.Element) bool) { Intersect(sets, yield) }))
	})
}

func TestPicksAreFair(t *testing.T) {
	const size, expected = 100, 200
	for format, encoding := range map[string]string{"%d": "intset", "m%d": "listpack", "%070d": "hashtable"} {
		s := numbered(newHeap(), format, size)
		require.Equal(t, encoding, s.Encoding())
		for _, pick := range []datatypes.Pick{{Count: 1}, {Count: 5}, {Count: 50}, {Count: 200, Repeats: true}} {
			pick.Random = rand.New(rand.NewPCG(3, 4))
			times := map[string]float64{}
			for range size * expected / pick.Count {
				var picked []string
				s.Pick(pick, func(member []byte) { picked = append(picked, string(member)) })
				for _, member := range picked {
					times[member]++
				}
				if slices.Sort(picked); !pick.Repeats {
					picked = slices.Compact(picked)
				}
				require.Len(t, picked, pick.Count)
			}
			chiSquared := 0.0
			for _, n := range times {
				chiSquared += (n - expected) * (n - expected) / expected
			}
			require.Len(t, times, size)
			require.Less(t, chiSquared, 160.0, "%s, %d at a time", encoding, pick.Count) // 1 in 10,000 for fair picks
		}
	}
}

func TestLargeSetsAreSmallAndFreedInSteps(t *testing.T) {
	const size = 30_000
	for format, most := range map[string]float64{"member:%09d": 28.5, "%d": 18.5} {
		heap := newHeap()
		s := numbered(heap, format, size)
		require.Less(t, float64(s.Owned())/size, most)
		require.Greater(t, free(s), size/(2*datatypes.FreeStep))
		require.Zero(t, heap.Arena.Used())
	}
}
