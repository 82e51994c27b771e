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
		_ = Expand(got, data) // Whatever it is given, it must not panic.
		require.NoError(t, Expand(got, Append(nil, data)))
		require.Equal(t, string(data), string(got))
	})
}
