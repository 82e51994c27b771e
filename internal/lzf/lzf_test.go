package lzf

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExpand(t *testing.T) {
	for compressed, want := range map[string]string{
		"":                         "",
		"\x02abc":                  "abc",
		"\x02abc\x20\x02":          "abcabc",
		"\x01ab\x60\x01\x00c":      "abababac",
		"\x01aa\xe0\x57\x00\x01aa": strings.Repeat("a", 100),
	} {
		got := make([]byte, len(want))
		require.NoError(t, Expand(got, []byte(compressed)))
		require.Equal(t, want, string(got))
	}
}

func TestRefusesDamage(t *testing.T) {
	for _, damaged := range []string{"", "\x03abc", "\x04abcde", "\x00a\x20", "\x00a\xe0", "\x00a\x20\x01", "\x00a\x40\x00"} {
		require.ErrorIs(t, Expand(make([]byte, 4), []byte(damaged)), ErrDamaged, "%q", damaged)
	}
}

func TestShrinksRepeats(t *testing.T) {
	require.Less(t, len(Append(nil, bytes.Repeat([]byte("a line of a log\n"), 500))), 150)
}

func FuzzRoundTrip(f *testing.F) {
	noise := make([]byte, maxDistance+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, period := range []int{0, 1, 3, 33, maxRepeat, maxDistance, maxDistance + 1} {
		f.Add(bytes.Repeat(noise[:period], 5))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got := make([]byte, len(data))
		require.NoError(t, Expand(got, Append(nil, data)))
		require.Equal(t, string(data), string(got))
	})
}

// expandPlainly is the format's definition, a byte at a time.
func expandPlainly(src []byte) (dst []byte, ok bool) {
	for len(src) > 0 {
		control := int(src[0])
		n, size := control>>5+2, 2
		switch {
		case control < maxLiterals:
			size += control
		case control>>5 == longRepeat && len(src) > 1:
			n, size = n+int(src[1]), 3
		}
		if size > len(src) {
			return dst, false
		}
		if control < maxLiterals {
			dst, src = append(dst, src[1:size]...), src[size:]
			continue
		}
		distance := control%maxLiterals<<8 + int(src[size-1]) + 1
		if distance > len(dst) {
			return dst, false
		}
		for range n {
			dst = append(dst, dst[len(dst)-distance])
		}
		src = src[size:]
	}
	return dst, true
}

func FuzzExpand(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		src := append([]byte{maxLiterals - 1}, "thirty-two bytes to repeat from."...)
		for range 40 {
			back := byte(random.IntN(34))
			choices := [][]byte{{byte(1+random.IntN(6)) << 5, back}, {longRepeat << 5, byte(random.IntN(40)), back}, {1, back, 'x'}}
			src = append(src, choices[random.IntN(len(choices))]...)
		}
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		want, ok := expandPlainly(src)
		require.Error(t, Expand(make([]byte, len(want)+100), src))
		require.True(t, len(want) == 0 || Expand(make([]byte, len(want)-1), src) != nil)
		got := make([]byte, len(want))
		require.Equal(t, ok, Expand(got, src) == nil)
		require.True(t, !ok || bytes.Equal(want, got))
	})
}
