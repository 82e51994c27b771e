//go:build !purego

package cpu

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"
)

// The other tests do not reach these kernels on a processor that has better ones.
func TestAVX2(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("the processor has no AVX2")
	}
	for _, b := range [][]byte{noise(rand.NewChaCha8([32]byte{}), 9*block), bytes.Repeat([]byte{0xff}, 99*block)} {
		require.Equal(t, onesCountPlain(b), onesCountAVX2(&b[0], len(b)))

		for _, packed := range [][]byte{b, append(make([]byte, len(b)/2), 1, 2, 3)} {
			packed = append(packed, make([]byte, len(b))...)
			got, want := bytes.Repeat([]byte{9}, len(b)), bytes.Repeat([]byte{9}, len(b))
			require.Equal(t, maxUnpack6Plain(want, packed), maxUnpack6AVX2(&got[0], &packed[0], len(got)))
			require.Equal(t, want, got)
		}
	}
}
