package number

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGrisuGivesTheDigitsOfRedis(t *testing.T) {
	for f, want := range map[float64]string{
		179.9982324242592: "179.99823242425919", 1e23: "99999999999999990000000", -0.5: "-0.5", 7: "7",
		5e-324: "5e-324", math.MaxFloat64: "1.7976931348623157e+308", math.Inf(-1): "-inf",
		0.000001: "0.000001", 1e-7: "1e-7", 0.0012345678: "0.0012345678", 0.00012345678: "1.2345678e-4",
		12345.123456: "12345.123456", 12345.123456789: "1.2345123456789e+4", 5e18: "5e+18",
	} {
		require.Equal(t, want, string(AppendDouble(nil, f)))
	}
}

func TestGrisuReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for exponent := -1074; exponent < 1024; exponent++ {
		for _, fraction := range []float64{1, -1 - random.Float64(), 1 + random.Float64()} {
			f := math.Ldexp(fraction, exponent)
			again, _ := ParseDouble(AppendDouble(nil, f))
			require.Equal(t, f, again)
		}
	}
}
