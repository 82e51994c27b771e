package bit

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/libtest"
)

func TestAnswersAsRedis(t *testing.T) { libtest.Open("bit", Open, lua.Options{}).Replay(t) }

func TestIntegersWrapTo32Bits(t *testing.T) {
	l := libtest.Open("bit", Open, lua.Options{})
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(-1<<51, 1<<51).Draw(t, "n")
		got, failure := l.Call("tobit", lua.Number(n))
		require.Nil(t, failure)
		require.Equal(t, lua.Number(int32(n)), got)
	})
}
