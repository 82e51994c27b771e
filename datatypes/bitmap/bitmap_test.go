package bitmap

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// stringsOfRuns draws strings made of runs up to a length, mostly of all zeros and all ones.
func stringsOfRuns(longest int) *rapid.Generator[[]byte] {
	run := rapid.Custom(func(t *rapid.T) []byte {
		x := rapid.OneOf(rapid.Just[byte](0), rapid.Just[byte](0xff), rapid.Byte()).Draw(t, "byte")
		return bytes.Repeat([]byte{x}, rapid.OneOf(rapid.Just(1), rapid.IntRange(0, longest)).Draw(t, "length"))
	})
	return rapid.Map(rapid.SliceOfN(run, 0, 4), func(runs [][]byte) []byte { return slices.Concat(runs...) })
}

// inBinary is the model: the string written out in digits.
func inBinary(b []byte) string {
	var digits strings.Builder
	for _, x := range b {
		fmt.Fprintf(&digits, "%08b", x)
	}
	return digits.String()
}

func TestBitsAgreeWithDigits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := append(stringsOfRuns(2500).Draw(t, "string"), 0)
		digits := inBinary(b)
		from := rapid.IntRange(0, len(digits)-1).Draw(t, "from")
		to := len(digits) - rapid.IntRange(0, len(digits)-from).Draw(t, "unused")

		require.Equal(t, strings.Count(digits[from:to], "1"), Count(b, from, to))
		for digit, on := range map[string]bool{"0": false, "1": true} {
			want := strings.Index(digits[from:to], digit)
			if want >= 0 {
				want += from
			}
			require.Equal(t, want, Find(b, from, to, on))
		}
		require.Equal(t, digits[from] == '1', Set(b, from, true))
		require.True(t, Set(b, from, false))
		require.Equal(t, digits[:from]+"0"+digits[from+1:], inBinary(b))
		require.False(t, Get(b, len(digits)))
	})
}

func TestCombineAgreesWithALoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op := Op(rapid.IntRange(0, int(Not)).Draw(t, "op"))
		sources := rapid.SliceOfN(stringsOfRuns(2*stripe), 1, 4).Draw(t, "sources")
		if op == Not {
			sources = sources[:1]
		}
		want := make([]byte, len(slices.MaxFunc(sources, func(a, b []byte) int { return len(a) - len(b) })))
		copy(want, sources[0])
		for i := range want {
			for _, source := range sources[1:] {
				var x byte
				if i < len(source) {
					x = source[i]
				}
				want[i] = [...]byte{And: want[i] & x, Or: want[i] | x, Xor: want[i] ^ x}[op]
			}
			if op == Not {
				want[i] = ^want[i]
			}
		}
		got := bytes.Repeat([]byte{0x5a}, len(want))
		op.Combine(got, sources)
		require.Equal(t, want, got)
	})
}

func TestFieldsAgreeWithBigNumbers(t *testing.T) {
	numbers := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64}))
	rapid.Check(t, func(t *rapid.T) {
		b := rapid.SliceOfN(rapid.Byte(), 10, 10).Draw(t, "string")
		f := Field{Offset: rapid.IntRange(0, 16).Draw(t, "offset"), Signed: rapid.Bool().Draw(t, "signed")}
		for f.Width = 1; f.Width < 64 || f.Width == 64 && f.Signed; f.Width++ {
			checkField(t, f, b, numbers.Draw(t, "increment"))
		}
	})
}

func checkField(t *rapid.T, f Field, b []byte, increment int64) {
	span, least := new(big.Int).Lsh(big.NewInt(1), uint(f.Width)), new(big.Int)
	if f.Signed {
		least.Rsh(span, 1).Neg(least)
	}
	wrap := func(n *big.Int) *big.Int {
		n = new(big.Int).Sub(n, least)
		return n.Mod(n, span).Add(n, least)
	}
	before := inBinary(b)
	value, _ := new(big.Int).SetString(before[f.Offset:][:f.Width], 2)
	value = wrap(value)
	require.Equal(t, value.Int64(), f.Get(b))

	sum := new(big.Int).Add(value, big.NewInt(increment))
	fits, nearest := wrap(sum).Cmp(sum) == 0, sum
	if sum.Cmp(least) < 0 {
		nearest = least
	} else if !fits {
		nearest = wrap(new(big.Int).Sub(least, big.NewInt(1)))
	}
	wrapped, _ := f.Add(value.Int64(), increment, Wrap)
	saturated, _ := f.Add(value.Int64(), increment, Saturate)
	_, ok := f.Add(value.Int64(), increment, Fail)
	require.Equal(t, wrap(sum).Int64(), wrapped)
	require.Equal(t, nearest.Int64(), saturated)
	require.Equal(t, fits, ok)

	f.Put(b, wrapped)
	digits := fmt.Sprintf("%064b", uint64(wrapped))[64-f.Width:]
	require.Equal(t, before[:f.Offset]+digits+before[f.Offset+f.Width:], inBinary(b))
}
