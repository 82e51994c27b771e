//go:build !purego

package cpu

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"
)

// OnesCount does not reach this kernel on a processor that has a better one.
func TestOnesCountAVX2(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("the processor has no AVX2")
	}
	for _, b := range [][]byte{noise(rand.NewChaCha8([32]byte{}), 9*block), bytes.Repeat([]byte{0xff}, 99*block)} {
		require.Equal(t, onesCountPlain(b), onesCountAVX2(&b[0], len(b)))
	}
}
