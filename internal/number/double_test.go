package number

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDoublesAreSpelledAsInRedis(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1", "+1": "1", "007": "7", "-0": "-0", "0e999999": "0", ".5": "0.5", "5.": "5", "1E5": "100000",
		"0x10": "16", "0x1p4": "16", "-0x.8": "-0.5", "0x1p-1074": "5e-324", "4e-324": "5e-324",
		"+inf": "inf", "-INF": "-inf", "Infinity": "inf",
		"1e18": "1000000000000000000", "5e18": "5e+18", "1.2345678901e19": "1.2345678901e+19",
		"4611686018427387904": "4611686018427387904", "4611686018427388928": "4611686018427389000",
		"123456789012345678901234": "123456789012345690000000", "1234567890123456789012345": "1.2345678901234568e+24",
		"0.000001": "0.000001", "0.0000001": "1e-7", "0.0000015": "1.5e-6",
		"0.0012345678": "0.0012345678", "0.00012345678": "1.2345678e-4",
		"1234.123456789": "1234.123456789", "12345.123456": "12345.123456", "12345.123456789": "1.2345123456789e+4",
	} {
		f, ok := ParseDouble([]byte(text))
		require.True(t, ok, text)
		assert.Equal(t, want, string(AppendDouble(nil, f)), text)
	}
}

func TestBoundsAreMoreLenientThanScores(t *testing.T) {
	for text, want := range map[string]float64{
		"": 0, "\t1": 1, "1\x00x": 1, "1e400": math.Inf(1), "-0x1p1024": math.Inf(-1), "1e-400": 0, "0x1p-1080": 0,
	} {
		_, ok := ParseDouble([]byte(text))
		assert.False(t, ok, text)
		f, ok := ParseBound([]byte(text))
		assert.True(t, ok, text)
		assert.Equal(t, want, f, text)
	}
	for _, text := range []string{" ", "1 ", "+-1", "0x", "1_0", "0x1_0p0", "infin", "nan", ".", "1e", "1e+", "(1"} {
		_, score := ParseDouble([]byte(text))
		_, bound := ParseBound([]byte(text))
		assert.False(t, score || bound, text)
	}
}

func TestDoublesDoNotAllocate(t *testing.T) {
	var room [32]byte
	for _, text := range [][]byte{[]byte("12"), []byte("-1.25"), []byte("-inf"), []byte("1.2345678901234568e+24")} {
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			f, _ := ParseDouble(text)
			AppendDouble(room[:0], f)
		}))
	}
}

func FuzzDouble(f *testing.F) {
	for _, seed := range []string{
		"1", "-0", "0x.8p-3", "1e23", "inf", "12345.1234567", "-0.0", "+5.", "1.2.3",
		"9007199254740993", "900719925474099.3", "9999999999999999999", "0.00000000000000001",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if x, ok := parseShortDecimal(text); ok {
			want, err := strconv.ParseFloat(string(text), 64)
			require.NoError(t, err)
			require.Equal(t, math.Float64bits(want), math.Float64bits(x))
		}
		if x, ok := ParseDouble(text); ok {
			again, ok := ParseDouble(AppendDouble(nil, x))
			require.True(t, ok)
			require.Equal(t, math.Float64bits(x), math.Float64bits(again))
		}
	})
}
