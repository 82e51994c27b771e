package cpu

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// noise returns n bytes that start at an odd address.
func noise(random *rand.ChaCha8, n int) []byte {
	b := make([]byte, n+1)
	_, _ = random.Read(b) // It cannot fail.
	return b[1:]
}

func TestBitwiseAtEveryLength(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 600 {
		a, b := noise(random, n+1), noise(random, n+1)
		ones := 0
		and, or, xor := slices.Clone(a), slices.Clone(a), slices.Clone(a)
		for i := range n {
			ones += bits.OnesCount8(a[i])
			and[i], or[i], xor[i] = a[i]&b[i], a[i]|b[i], a[i]^b[i]
		}
		require.Equal(t, ones, OnesCount(a[:n]))
		require.Equal(t, ones, onesCountPlain(a[:n]))

		inPlace := func(op func(dst, a, b []byte)) []byte {
			dst := slices.Clone(a)
			op(dst[:n], dst, b)
			return dst
		}
		require.Equal(t, and, inPlace(And))
		require.Equal(t, or, inPlace(Or))
		require.Equal(t, xor, inPlace(Xor))
	}
}

func TestSixBitNumbersAtEveryLength(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := 4; n < 600; n += 4 {
		numbers, floor := noise(random, n), noise(random, n)
		for i := range n {
			numbers[i], floor[i] = numbers[i]%32, floor[i]%64
		}
		peak := byte(32 + n/4%32)
		numbers[random.Uint64()%uint64(n)] = peak

		packed := noise(random, n/4*3+8)
		plain := slices.Clone(packed)
		Pack6(packed, numbers)
		pack6Plain(plain, numbers)
		require.Equal(t, plain, packed)

		for _, unpack := range []func(values, packed []byte) byte{MaxUnpack6, maxUnpack6Plain} {
			got, want := slices.Clone(floor), slices.Clone(floor)
			for i := range n {
				want[i] = max(want[i], numbers[i])
			}
			require.Equal(t, peak, unpack(got, packed))
			require.Equal(t, want, got)
		}
	}
}

func TestHistogram(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, n := range []int{0, 3, 127, 128, 4099, 20_000} {
		for _, kinds := range []byte{1, 5, 64} {
			values := noise(random, n)
			var want, plain [64]int
			for i := range values {
				values[i] %= kinds
				want[values[i]]++
			}
			histogramPlain(&plain, values)
			require.Equal(t, want, plain)
			require.Equal(t, want, Histogram(values))
		}
	}
}
