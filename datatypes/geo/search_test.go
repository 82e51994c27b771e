package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

func newIndex(n int, place func() Point) zset.ZSet {
	z := zset.Create(datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap(), Hasher: hashtable.NewRepeatableHasher(1)}))
	for i := range n {
		z.Add([]byte(strconv.Itoa(i)), place().Hash().Score(), zset.Options{}, datatypes.PackLimits{Entries: 128, Value: 64})
	}
	return z
}

// scatter returns a source of points up to some degrees from a centre. Many that would be off
// the map land right on its edge.
func scatter(random *rand.Rand, centre Point, degrees float64) func() Point {
	return func() Point {
		longitude := centre.Longitude + degrees*(2*random.Float64()-1)
		latitude := centre.Latitude + degrees*(2*random.Float64()-1)
		if random.IntN(3) > 0 {
			longitude = math.Remainder(longitude, 2*maxLongitude)
		}
		return Point{max(-maxLongitude, min(longitude, maxLongitude)), max(-maxLatitude, min(latitude, maxLatitude))}
	}
}

func bruteForce(z zset.ZSet, s Shape) []Hit {
	hits := []Hit{}
	for member, score := range z.All() {
		if distance, inside := s.measure(s.centre.position(), HashOf(score).Point().position()); inside {
			hits = append(hits, Hit{listpack.Of(member), score, distance})
		}
	}
	NearestFirst.Sort(hits)
	return hits
}

func requireSame(t *testing.T, want, got []Hit, s Shape) {
	t.Helper()
	require.True(t, slices.EqualFunc(want, got, func(a, b Hit) bool { return a.Member.Equal(b.Member) }),
		"%+v: want %d members, and got %d or others", s, len(want), len(got))
}

func TestSearchAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, centre := range []Point{{13, 38}, {0, 0}, {180, 0}, {-180, -60}, {40, 84.9}, {180, maxLatitude}, {-180, -maxLatitude}} {
		for _, degrees := range []float64{0.00001, 0.01, 3, 30, 180} {
			place := scatter(random, centre, degrees)
			z := newIndex([]int{100, 500}[random.IntN(2)], place)
			for range 6 {
				// The first two have a member exactly on their edge.
				from, edge := place(), HashOf(scoreOf(z, random.IntN(100))).Point()
				reach := Distance(from, edge)
				for _, s := range []Shape{
					Circle(from, reach),
					Box(from, 2*from.position().eastWestTo(edge.position()), 2*from.position().northSouthTo(edge.position())),
					Box(from, 4*reach*random.Float64(), 4*reach*random.Float64()),
					Circle(edge, []float64{0, math.Inf(1)}[random.IntN(2)]),
				} {
					want, got := bruteForce(z, s), s.Search(z, NoLimit, nil)
					NearestFirst.Sort(got)
					requireSame(t, want, got, s)

					count := 1 + random.IntN(10)
					want, got = want[:min(count, len(want))], s.Nearest(z, count, nil)
					NearestFirst.Sort(got)
					requireSame(t, want, got[:min(count, len(got))], s)
					require.Len(t, s.Search(z, count, nil), len(want))
				}
			}
		}
	}
}

func scoreOf(z zset.ZSet, member int) float64 {
	score, _ := z.Score([]byte(strconv.Itoa(member)))
	return score
}

func TestNextIsTheFirstHashInside(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		x, y := random.Uint32N(20), random.Uint32N(20)
		w := window{spread(x)<<1 | spread(y), spread(x+random.Uint32N(12))<<1 | spread(y+random.Uint32N(12))}
		for h, inside := w.high, w.high; h > w.low; h-- {
			if w.contains(h) {
				inside = h
			} else if next := w.next(h); next != inside {
				t.Fatalf("after %d in %v comes %d, not %d", h, w, inside, next)
			}
		}
	}
}

func TestSearchesReadLittleMoreThanTheyFind(t *testing.T) {
	z := newIndex(20_000, scatter(rand.New(rand.NewPCG(9, 10)), Point{}, 1))
	for _, s := range []Shape{Circle(Point{}, 20_000), Box(Point{}, 200_000, 3000)} {
		measured := 0
		s.appendWindows(nil)[0].walk(z, func([]byte, float64) bool {
			measured++
			return true
		})
		require.Less(t, measured, len(s.Search(z, NoLimit, nil))*3/2)
	}
	require.Less(t, len(Circle(Point{}, math.Inf(1)).Nearest(z, 10, nil)), 100)
}

func TestScoresThatAreNoPlaceDoNoHarm(t *testing.T) {
	z := newIndex(0, nil)
	for i, score := range []float64{math.Inf(-1), -1, 0.5, 1 << 52, 1 << 53, 1e19, math.Inf(1)} {
		require.True(t, HashOf(score).Point().Valid())
		z.Add([]byte{byte(i)}, score, zset.Options{}, datatypes.PackLimits{})
	}
	require.Len(t, Circle(Point{}, math.Inf(1)).Search(z, NoLimit, nil), 3)
}
