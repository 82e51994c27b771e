package stream

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

func newStream() Stream { return Create(datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap()})) }

func words(texts ...string) (fields [][]byte) {
	for _, text := range texts {
		fields = append(fields, []byte(text))
	}
	return fields
}

func free(t require.TestingT, s Stream) (steps int) {
	require.NoError(t, s.Check())
	for more := true; more; steps++ {
		more = s.FreeSome()
	}
	s.v.Arena().Free(s.v.Ref())
	return steps
}

// moveToCopy returns a copy of a stream, and frees the original.
func moveToCopy(t require.TestingT, s Stream) Stream {
	twin := Of(datatypes.NewValue(s.v.Heap))
	copy(twin.v.Resize(s.Size(), 0), s.v.Bytes()[:s.Size()])
	twin.Unshare()
	free(t, s)
	return twin
}

type plainEntry struct {
	id     ID
	fields []string
}

func plain(s Stream, e Entry) plainEntry {
	p := plainEntry{id: e.ID}
	for e.Fields > 0 {
		name, value := e.Next(s.Scratch())
		p.fields = append(p.fields, string(name), string(value))
	}
	return p
}

func samePlain(a, b plainEntry) bool { return a.id == b.id && slices.Equal(a.fields, b.fields) }

func TestHeaderSizes(t *testing.T) {
	require.Equal(t, headerSize, arena.SizeOf[header]())
	require.Equal(t, nodeHeaderSize, arena.SizeOf[nodeHeader]())
	require.Equal(t, wordSize, arena.SizeOf[pageHeader]())
}

func TestEntriesAgreeWithASlice(t *testing.T) {
	texts := rapid.OneOf(
		rapid.SampledFrom([]string{"", "a", "7", "007"}),
		rapid.Map(rapid.Int(), strconv.Itoa),
		rapid.Map(rapid.SampledFrom([]int{127, 128, 249, 250, 251, 3000, maxInTail}), func(n int) string { return strings.Repeat("x", n) }),
	)
	rapid.Check(t, func(t *rapid.T) {
		s := newStream()
		limits := NodeLimits{
			Entries: rapid.SampledFrom([]int{0, 1, 3, 100}).Draw(t, "entries"),
			Bytes:   rapid.SampledFrom([]int64{0, 100, 4096}).Draw(t, "bytes"),
		}
		var model []plainEntry
		someID := func(t *rapid.T) ID {
			if len(model) > 0 && rapid.Bool().Draw(t, "present") {
				return rapid.SampledFrom(model).Draw(t, "entry").id
			}
			return ID{rapid.Uint64Max(s.History().LastID.Ms+1).Draw(t, "ms"), rapid.Uint64Max(3).Draw(t, "seq")}
		}

		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				fields := rapid.SliceOfN(texts, 4, 4).Draw(t, "fields")[:2*rapid.IntRange(1, 2).Draw(t, "count")]
				step := rapid.SampledFrom([]uint64{0, 1, 1 << 40}).Draw(t, "step")
				for range rapid.IntRange(1, 30).Draw(t, "times") {
					id, _ := s.History().LastID.Next()
					if step > 0 {
						id = ID{Ms: id.Ms + step}
					}
					s.Add(id, words(fields...), limits)
					model = append(model, plainEntry{id, fields})
				}
			},
			"delete": func(t *rapid.T) {
				id, before := someID(t), len(model)
				model = slices.DeleteFunc(model, func(e plainEntry) bool { return e.id == id })
				require.Equal(t, len(model) < before, s.Delete(id))
				_, found := s.Get(id)
				require.False(t, found)
			},
			"trim": func(t *rapid.T) {
				trim := Trim{
					Keep: rapid.IntRange(0, len(model)).Draw(t, "keep"), WholeNodes: rapid.Bool().Draw(t, "whole"),
					ByID: rapid.Bool().Draw(t, "by ID"), MinID: someID(t),
				}
				due := 0
				for due < len(model)-trim.Keep && (!trim.ByID || model[due].id.Less(trim.MinID)) {
					due++
				}
				removed := s.Trim(trim)
				require.True(t, removed == due || trim.WholeNodes && removed < due)
				model = model[removed:]
			},
			"copy": func(t *rapid.T) { s = moveToCopy(t, s) },
			"": func(t *rapid.T) {
				require.NoError(t, s.Check())
				require.Equal(t, len(model), s.Len())
				if len(model) > 0 {
					require.Equal(t, []ID{model[0].id, model[len(model)-1].id}, []ID{s.First(), s.Last()})
				}
				from, to := someID(t), someID(t)
				want := slices.DeleteFunc(slices.Clone(model), func(e plainEntry) bool { return e.id.Less(from) || to.Less(e.id) })
				for _, walk := range []func(ID, ID, func(Entry) bool){s.Ascend, s.Descend} {
					var got []plainEntry
					walk(from, to, func(e Entry) bool { got = append(got, plain(s, e)); return true })
					require.True(t, slices.EqualFunc(want, got, samePlain))
					slices.Reverse(want)
				}
			},
		})
		free(t, s)
		require.Zero(t, s.v.Arena().Used())
	})
}

// The indexes by ID get three levels deep here, and the index by name two.
func TestPendingAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s, name := newStream(), []byte("group")
	g := s.AddGroup(name, Position{})
	owners := map[uint64]string{}
	const ids = 12_000

	for round, tenthsAdded := range []int{10, 9, 5, 0, 0, 0, 7} {
		for i := range uint64(ids) {
			ms, owner := random.Uint64N(ids), strconv.Itoa(random.IntN(1+round*100))
			if round == 0 {
				ms = i
			}
			consumer, found := g.Consumer([]byte(owner))
			if !found {
				consumer = g.AddConsumer([]byte(owner), 0)
			}
			switch _, pending := owners[ms]; {
			case random.IntN(10) < tenthsAdded:
				g.SetPending(Pending{ID: ID{Ms: ms}, Owner: consumer, Time: int64(ms)})
				owners[ms] = owner
			case random.IntN(200) == 0:
				consumer.Delete()
				maps.DeleteFunc(owners, func(_ uint64, o string) bool { return o == owner })
			default:
				require.Equal(t, pending, g.Ack(ID{Ms: ms}))
				delete(owners, ms)
			}
		}
		s = moveToCopy(t, s)
		g, _ = s.Group(name)

		from := random.Uint64N(ids / 10)
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(owners)), func(ms uint64) bool { return ms < from })
		var got []uint64
		g.AscendPending(ID{Ms: from}, func(p Pending) bool {
			got = append(got, p.ID.Ms)
			return owners[p.ID.Ms] == string(p.Owner.Name()) && p.Time == int64(p.ID.Ms)
		})
		require.Equal(t, want, got)
	}
	g.Delete()
	require.NoError(t, s.Check())
	require.Zero(t, s.Owned())
}

func TestSmallStreamIsOneBlock(t *testing.T) {
	s := newStream()
	for ms := range uint64(1000) {
		s.Add(ID{Ms: 1 + ms}, words("field", "value"), NodeLimits{})
		s.Trim(Trim{Keep: 5})
	}
	require.Zero(t, s.Owned())
	require.Less(t, len(s.v.Block()), 400)
}

func TestTailGrowsNoLargerThanANode(t *testing.T) {
	s := newStream()
	for ms := range uint64(100) {
		s.Add(ID{Ms: 1 + ms}, words("field", strings.Repeat("x", 100)), NodeLimits{Bytes: 4096})
	}
	require.LessOrEqual(t, len(s.v.Block()), arena.BlockSize(headerSize+4096))
}

func TestLargeStreamIsCompactAndFreedInSteps(t *testing.T) {
	const entries = 100_000
	s, fields := newStream(), words("a long field name", "0123456789abcdef")
	for ms := range uint64(entries) {
		s.Add(ID{Ms: 1 + ms}, fields, NodeLimits{Entries: 100, Bytes: 4096})
	}
	require.Equal(t, entries/100, s.Nodes())
	require.Equal(t, 1+16, s.IndexPages())
	require.Less(t, s.Owned(), 23*entries)
	require.Greater(t, free(t, s), entries/100/datatypes.FreeStep)
	require.Zero(t, s.v.Arena().Used())
}
