package number

import (
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	invalid   = "not a valid float"
	notFinite = "NaN or Infinity"
)

func addTexts(a, b string) string {
	x, okX := ParseExtended([]byte(a))
	y, okY := ParseExtended([]byte(b))
	if !okX || !okY {
		return invalid
	}
	sum, finite := x.Add(y)
	if !finite {
		return notFinite
	}
	return string(sum.Append(nil))
}

// The sums are replies of Redis 8.8 on x86-64 to SET and INCRBYFLOAT.
func TestExtendedAgreesWithRedis(t *testing.T) {
	for _, test := range []struct{ a, b, sum string }{
		{"0.1", "0.2", "0.3"},
		{"10.50", "0.1", "10.6"},
		{"5.0e3", "2.0e2", "5200"},
		{"1234.5678", "0", "1234.56779999999999997"},
		{"1234.56779999999999997", "0.0001", "1234.56789999999999996"},
		{"+1", ".5", "1.5"},
		{"5.", "-7.25", "-2.25"},
		{"1", "-1", "0"},
		{"-0", "-0", "0"},
		{"0", "-1e-30", "0"},
		{"0", "5e-18", "0"},
		{"0", "6e-18", "0.00000000000000001"},
		{"0", "0x1p-18", "0.00000381469726562"},
		{"0", "0x3p-18", "0.00001144409179688"},
		{"0.999999999999999999", "0", "1"},
		{"0X1.8P1", "0x.8", "3.5"},
		{"0x1e", "0", "30"},
		{"1e30", "0", "1000000000000000000024696061952"},
		{"-1e22", "1", "-10000000000000000000000"},
		{"18446744073709551615", "1", "18446744073709551616"},
		{"18446744073709551616", "1", "18446744073709551616"},
		{"18446744073709551618", "1", "18446744073709551620"},
		{"18446744073709551617.00000000000000000000000000001", "0", "18446744073709551618"},
		{"18446744073709551616", "-0.5000000001", "18446744073709551615"},
		{"1e4932", "-1e4932", "0"},
		{"1e4932", "1e4932", notFinite},
		{"1.2e4932", "0", invalid},
		{"2e-4951", "0", "0"},
		{"1e-4951", "0", invalid},
		{"0x1p-16445", "0", "0"},
		{"0x1p-16446", "0", invalid},
		{"0x1.1p-16446", "0", "0"},
		{"0e99999999999999999999", "1", "1"},
		{"1e99999999999999999999", "1", invalid},
		{"1e-99999999999999999999", "1", invalid},
		{"inf", "1", notFinite},
		{"-Infinity", "INF", notFinite},
		{"nan", "0", invalid},
		{"infini", "0", invalid},
		{"", "0", invalid},
		{" 1", "0", invalid},
		{"1 ", "0", invalid},
		{".", "0", invalid},
		{"-", "0", invalid},
		{"1e", "0", invalid},
		{"1e+", "0", invalid},
		{"1.2.3", "0", invalid},
		{"0x", "0", invalid},
		{"0x1p", "0", invalid},
		{"1p1", "0", invalid},
		{"1_0", "0", invalid},
		{"0b1", "0", invalid},
		{strings.Repeat("0", 5119), "1", "1"},
		{strings.Repeat("0", 5120), "1", invalid},
	} {
		assert.Equal(t, test.sum, addTexts(test.a, test.b), "%q + %q", test.a, test.b)
	}
}

func TestAppendZeroValueAndInfinity(t *testing.T) {
	assert.Equal(t, "x=0", string(Extended{}.Append([]byte("x="))))
	x, _ := ParseExtended([]byte("-infinity"))
	assert.Equal(t, "-inf", string(x.Append(nil)))
}

func increment(dst, value, by []byte) []byte {
	x, _ := ParseExtended(value)
	y, _ := ParseExtended(by)
	sum, _ := x.Add(y)
	return sum.Append(dst[:0])
}

func TestIncrementDoesNotAllocate(t *testing.T) {
	dst, value, by := make([]byte, 64), []byte("1234.56779999999999997"), []byte("0.25")
	assert.Zero(t, testing.AllocsPerRun(10, func() { dst = increment(dst, value, by) }))
}

// referenceFloat rounds with math/big, which has no subnormals and no overflow,
// so it declines numbers near the ends of the range.
func referenceFloat(t *testing.T, text string) (*big.Float, bool) {
	x, ok := ParseExtended([]byte(text))
	if !ok || x.mantissa == 0 || x.exponent <= minExponent || x.exponent >= maxExponent {
		return nil, false
	}
	exact, ok := new(big.Rat).SetString(text)
	require.True(t, ok, "accepted %q", text)
	return new(big.Float).SetPrec(64).SetRat(exact), true
}

func FuzzExtended(f *testing.F) {
	f.Add("0.1", "0.2")
	f.Add("-1234.56779999999999997", "1e-30")
	f.Add("0x1.ffffffffffffffffffffffffffffffffffp70", "123456789012345678901234567890e40")
	f.Fuzz(func(t *testing.T, a, b string) {
		got := addTexts(a, b)
		x, okX := referenceFloat(t, a)
		y, okY := referenceFloat(t, b)
		if !okX || !okY {
			return
		}
		want := strings.TrimSuffix(strings.TrimRight(x.Add(x, y).Text('f', decimals), "0"), ".")
		if want == "-0" {
			want = "0"
		}
		require.Equal(t, want, got)
	})
}

func BenchmarkIncrement(b *testing.B) {
	for _, text := range []string{"10.5", "1234.56779999999999997"} {
		b.Run(text, func(b *testing.B) {
			dst, value, by := make([]byte, 64), []byte(text), []byte("0.1")
			for b.Loop() {
				increment(dst, value, by)
			}
		})
	}
}
