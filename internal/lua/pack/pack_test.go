package pack

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/libtest"
)

func open() libtest.Library { return libtest.Open("struct", Open, lua.Options{MemoryLimit: 4 << 20}) }

func TestAnswersAsRedis(t *testing.T) { open().Replay(t) }

func TestIntegersOfEverySizeComeBack(t *testing.T) {
	l := open()
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, maxIntegerSize).Draw(t, "size")
		limit := int64(1) << min(8*size-1, 53)
		n := lua.Number(rapid.Int64Range(-limit, limit-1).Draw(t, "n"))
		format := lua.String(fmt.Sprintf("%sxi%d", rapid.SampledFrom([]string{"<", ">", "!", ">!4"}).Draw(t, "settings"), size))
		packed, failure := l.Call("pack", format, n)
		require.Nil(t, failure)
		length, _ := l.Call("size", format)
		require.Equal(t, lua.Number(len(packed.(lua.String))), length)
		got, _ := l.Call("unpack", format, packed)
		require.Equal(t, n, got)
	})
}

// Redis fills with zeros, and so writes another number.
func TestWideIntegersKeepTheirSign(t *testing.T) {
	assert.Equal(t, "'<fe><ff><ff><ff><ff><ff><ff><ff><ff><ff>'", open().Run(t, "struct.pack('i10', -2)"))
}

func TestHugeSizesAreRefused(t *testing.T) {
	l := open()
	l.RefusesCheaply(t, "struct.unpack('c2147483647', 'a')", "data string too short")
	l.RefusesCheaply(t, "struct.unpack('dc0', struct.pack('d', 2^64))", "data string too short")
	l.RefusesCheaply(t, "struct.pack('c2147483647', 'a')", "string too short")
	l.RefusesCheaply(t, "local s = ('x'):rep(2e6) return struct.pack('c0c0c0', s, s, s)", "not enough memory")
}

func FuzzFormat(f *testing.F) {
	f.Add("dLc0", "\x00\x00\x00\x00\x00\x00\xf0?\x01\x00\x00\x00\x00\x00\x00\x00a", 1)
	f.Add(">!4 Bi3 s x c2", "some bytes\x00 to read", 2)
	l := open()
	f.Fuzz(func(t *testing.T, format, data string, position int) {
		for _, function := range []string{"pack", "unpack", "size"} {
			if _, failure := l.Call(function, lua.String(format), lua.String(data), lua.Number(position)); failure != nil {
				require.NotContains(t, failure.Error(), "runtime error")
			}
		}
	})
}
