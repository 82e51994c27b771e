package zset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

type pair struct {
	member string
	score  float64
}

func compare(a, b pair) int {
	return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.member, b.member))
}

// A trial does the same things to a sorted set and to a sorted slice.
type trial struct {
	*testing.T
	*rand.Rand
	z      ZSet
	limits datatypes.PackLimits
	sorted []pair
	scores map[string]float64
}

func newHeap() *datatypes.Heap {
	return &datatypes.Heap{Arena: arena.NewOnHeap(), Hasher: hashtable.NewRepeatableHasher(1)}
}

func collect(z ZSet, s Span, reverse bool) []pair {
	pairs := []pair{}
	for member, score := range z.Range(s, reverse) {
		pairs = append(pairs, pair{string(member), score})
	}
	return pairs
}

func (t *trial) rank(p pair) int {
	rank, _ := slices.BinarySearchFunc(t.sorted, p, compare)
	return rank
}

func (t *trial) forget(member string) (found bool) {
	score, found := t.scores[member]
	if found {
		rank := t.rank(pair{member, score})
		t.sorted = slices.Delete(t.sorted, rank, rank+1)
		delete(t.scores, member)
	}
	return found
}

func (t *trial) add(p pair) {
	_, outcome := t.z.Add([]byte(p.member), p.score, Options{}, t.limits)
	require.Equal(t, t.forget(p.member), outcome != Added)
	t.sorted, t.scores[p.member] = slices.Insert(t.sorted, t.rank(p), p), p.score
}

func (t *trial) span(most int) Span {
	from := t.IntN(len(t.sorted) + 1)
	return Span{from, min(from+t.IntN(most), len(t.sorted))}
}

func (t *trial) removeRange(s Span) {
	t.z.RemoveRange(s)
	for _, p := range t.sorted[s.From:s.To] {
		delete(t.scores, p.member)
	}
	t.sorted = slices.Delete(t.sorted, s.From, s.To)
}

func (t *trial) query(a, b pair) {
	rank, score, found := t.z.Rank([]byte(a.member))
	want, exists := t.scores[a.member]
	require.True(t, found == exists && score == want && (!found || rank == t.rank(pair{a.member, want})))

	s := t.span(100)
	got := collect(t.z, s, true)
	slices.Reverse(got)
	require.True(t, slices.Equal(t.sorted[s.From:s.To], got))

	edge := map[bool]string{true: "\xff"} // after every member
	openLow, openHigh := t.IntN(2) == 0, t.IntN(2) == 0
	from, to := t.rank(pair{edge[openLow], a.score}), t.rank(pair{edge[!openHigh], b.score})
	require.Equal(t, Span{from, max(from, to)}, t.z.ByScore(ScoreBound{a.score, openLow}, ScoreBound{b.score, openHigh}))

	if n := len(t.sorted); n > 0 && t.sorted[0].score == t.sorted[n-1].score {
		next, score := map[bool]string{true: "\x00"}, t.sorted[0].score
		from, to = t.rank(pair{a.member + next[openLow], score}), t.rank(pair{b.member + next[!openHigh], score})
		low, high := LexBound{Member: []byte(a.member), Exclusive: openLow}, LexBound{Member: []byte(b.member), Exclusive: openHigh}
		require.Equal(t, Span{from, max(from, to)}, t.z.ByLex(low, high))
	}
}

func (t *trial) verify(z ZSet) {
	require.NoError(t, z.Check())
	require.True(t, slices.Equal(t.sorted, collect(z, Span{0, z.Len()}, false)))
	scanned := map[string]float64{}
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		cursor = z.Scan(cursor, func(member []byte, score float64) { scanned[string(member)] = score })
	}
	require.True(t, maps.Equal(t.scores, scanned))
}

func (t *trial) copy() ZSet {
	v := datatypes.NewValue(t.z.v.Heap)
	copy(v.Resize(t.z.Size(), 0), t.z.v.Bytes()[:t.z.Size()])
	Of(v).Unshare()
	return Of(v)
}

func free(z ZSet) {
	for more := true; more; {
		more = z.FreeSome()
	}
	z.v.Arena().Free(z.v.Ref())
}

// combine takes the set apart and puts it together again.
func (t *trial) combine() {
	var results [4]ZSet
	var operands [4]Operand
	for i := range results {
		results[i] = Create(datatypes.NewValue(t.z.v.Heap))
		operands[i] = Operand{Value: results[i].v, Weight: 1}
	}
	part, rest, both, whole := results[0], results[1], results[2], results[3]
	var wantRest []pair
	for _, p := range t.sorted {
		if t.IntN(3) == 0 {
			part.Append([]byte(p.member), p.score, t.limits)
		} else {
			wantRest = append(wantRest, p)
		}
	}
	all := Operand{Value: t.z.v, Weight: 1}
	rest.Difference(all, []Operand{operands[0], {}}, t.limits)
	require.True(t, slices.Equal(wantRest, collect(rest, Span{0, rest.Len()}, false)))
	both.Intersection([]Operand{all, operands[0]}, Max, t.limits)
	require.Equal(t, part.Len(), both.Len())
	whole.Union([]Operand{operands[0], operands[1], operands[2]}, Min, t.limits)
	t.verify(whole)
	for _, z := range results {
		require.NoError(t, z.Check())
		free(z)
	}
}

func (t *trial) run(members int, score func(r *rand.Rand, step int) float64) {
	draw := func(step int) pair {
		n := t.IntN(members)
		return pair{[]string{"", "m", "a longer member "}[n%3] + strconv.Itoa(n), score(t.Rand, step)}
	}
	steps := 3*members + 200
	for step := range steps {
		switch p, choice := draw(step), t.IntN(20); {
		case choice == 0:
			t.query(p, draw(step))
		case choice < 3:
			require.Equal(t, t.forget(p.member), t.z.Remove([]byte(p.member)))
		default:
			t.add(p)
		}
		if step%(steps/4) == 0 {
			t.verify(t.z)
		}
	}

	t.combine()
	twin := t.copy()
	t.verify(twin)
	for round := 0; len(t.sorted) > 0; round++ {
		t.removeRange(t.span(2 + t.IntN(members/30+1)))
		t.removeRange(Span{0, min(1, len(t.sorted))})
		t.query(draw(round), draw(steps))
		if round%32 == 0 {
			t.verify(t.z)
		}
	}
	require.Zero(t, t.z.Owned())
	heap := t.z.v.Heap
	free(t.z)
	free(twin)
	require.Zero(t, heap.Arena.Used())
}

func TestAgreesWithASortedSlice(t *testing.T) {
	extremes := []float64{math.Inf(-1), -math.MaxFloat64, -1 << 63, -5e-324, math.Copysign(0, -1), 0, 0.5, 1 << 62, math.Inf(1)}
	for name, score := range map[string]func(r *rand.Rand, step int) float64{
		"random":   func(r *rand.Rand, _ int) float64 { return r.NormFloat64() },
		"equal":    func(*rand.Rand, int) float64 { return 7 },
		"few":      func(r *rand.Rand, _ int) float64 { return float64(r.IntN(20) * 50) },
		"rising":   func(_ *rand.Rand, step int) float64 { return 1.7e12 + float64(step) },
		"falling":  func(_ *rand.Rand, step int) float64 { return float64(100 - step) },
		"extremes": func(r *rand.Rand, _ int) float64 { return extremes[r.IntN(len(extremes))] * (1 + r.Float64()/1e14) },
	} {
		for _, members := range []int{5, 100, 200, 3500} {
			t.Run(fmt.Sprint(name, members), func(t *testing.T) {
				(&trial{
					T: t, Rand: rand.New(rand.NewPCG(1, uint64(members))), z: Create(datatypes.NewValue(newHeap())),
					limits: datatypes.PackLimits{Entries: 128, Value: 64}, scores: map[string]float64{},
				}).run(members, score)
			})
		}
	}
}

func TestGrowsLargeAtEitherLimit(t *testing.T) {
	limits := datatypes.PackLimits{Entries: 2, Value: 4}
	for members, want := range map[string]string{"a bbbb a": "listpack", "a b c": "skiplist", "bbbbb": "skiplist"} {
		z := Create(datatypes.NewValue(newHeap()))
		for i, member := range strings.Fields(members) {
			z.Add([]byte(member), float64(-i), Options{}, limits)
		}
		require.Equal(t, want, z.Encoding(), members)
		require.NoError(t, z.Check())
	}
}
