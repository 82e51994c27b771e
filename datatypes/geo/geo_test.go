package geo

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKnownPlaces(t *testing.T) {
	palermo, catania := Point{13.361389, 38.115556}.Hash(), Point{15.087269, 37.502669}.Hash()
	require.EqualValues(t, 3479099956230698, palermo)
	require.Equal(t, Point{13.361389338970184, 38.1155563954963}, palermo.Point())
	require.InDelta(t, 166274.1516, Distance(palermo.Point(), catania.Point()), 0.00005)
	text := palermo.Point().Geohash()
	require.Equal(t, "sqc8b49rny0", string(text[:]))

	corner := Point{maxLongitude, maxLatitude}
	require.Equal(t, corner, HashOf(corner.Hash().Score()).Point())
}

func TestACellHoldsItsPoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		p := Point{maxLongitude * (2*random.Float64() - 1), maxLatitude * (2*random.Float64() - 1)}
		middle := HashOf(p.Hash().Score()).Point()
		require.Equal(t, p.Hash(), middle.Hash())
		require.Less(t, Distance(p, middle), 0.34)
	}
}

func TestAntipodesAreHalfWayRound(t *testing.T) {
	for latitude := 0.0; latitude < maxLatitude; latitude += 0.1 {
		require.InDelta(t, math.Pi*earthRadius, Distance(Point{-90, latitude}, Point{90, -latitude}), 1)
	}
}

// taylor sums the series of the sine, if first is 1, or of the cosine, if it is 0.
func taylor(x float64, first int) *big.Float {
	precise := func(f float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(f) }
	total, term := precise(0), precise(math.Pow(x, float64(first)))
	for n := first + 1; n < 60; n += 2 {
		total.Add(total, term)
		term.Mul(term, precise(x)).Mul(term, precise(-x)).Quo(term, precise(float64(n*(n+1))))
	}
	return total
}

func TestTrigonometryIsCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		x := math.Pi * math.Pow(random.Float64(), 3)
		sine, _ := taylor(x, 1).Float64()
		cosine, _ := taylor(x/2, 0).Float64()
		require.Equal(t, sine, absSin(-x))
		require.Equal(t, cosine, cos(x/2))

		// No neighbour of the arcsine has a sine that is nearer.
		miss := func(angle float64) *big.Float {
			s := taylor(angle, 1)
			return s.Abs(s.Sub(s, big.NewFloat(sine)))
		}
		angle := asin(sine)
		require.Negative(t, miss(angle).Cmp(miss(math.Nextafter(angle, 0))))
		require.Negative(t, miss(angle).Cmp(miss(math.Nextafter(angle, 2))))
	}
}
