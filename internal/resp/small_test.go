package resp

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// The parser never holds or waits for a large array that CheckSmall has let by.
func FuzzCheckSmall(f *testing.F) {
	for _, seed := range []string{"*11\r\n", "*2\r\n$1\r\na\r\n$16385\r\n", "*1\r\n$16384\r\n", "*1\r\n$-1\r\n", "*2\r\n$1\r\na", "*"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if CheckSmall(input) != nil || len(input) == 0 || input[0] != '*' {
			return
		}
		var p Parser
		args, _, _ := p.Next(nil, input, math.MaxInt64)
		require.LessOrEqual(t, max(len(args), p.missing), maxSmallArgs)
		require.LessOrEqual(t, p.Announced(), int64(len(input)+maxSmallBulk+2))
	})
}
