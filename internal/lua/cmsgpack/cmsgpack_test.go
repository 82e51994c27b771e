package cmsgpack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/libtest"
)

func open() libtest.Library { return libtest.Open("cmsgpack", Open, lua.Options{}) }

func TestAnswersAsRedis(t *testing.T) { open().Replay(t) }

func TestValuesComeBack(t *testing.T) {
	l := open()
	values := libtest.Values(rapid.OneOf(rapid.Float64(), rapid.Map(rapid.Int64(), func(n int64) float64 { return float64(n) })), 3)
	rapid.Check(t, func(t *rapid.T) {
		v := values.Draw(t, "value")
		packed, failure := l.Call("pack", v)
		require.Nil(t, failure)
		got, failure := l.Call("unpack", packed)
		require.Nil(t, failure)
		require.True(t, libtest.Equal(v, got))
	})
}

// Redis gives a negative number.
func TestUnsignedIntegersStayPositive(t *testing.T) {
	assert.Equal(t, "true", open().Run(t, `cmsgpack.unpack('\207\128\0\0\0\0\0\0\0') == 2^63`))
}

func TestRunawaysAreRefused(t *testing.T) {
	l := open()
	l.RefusesCheaply(t, "cmsgpack.pack(nest(16, 10))", "not enough memory")
	l.RefusesCheaply(t, "local t = {} for i = 1, 10 do t[i] = t end return cmsgpack.pack(t)", "not enough memory")
	l.RefusesCheaply(t, `cmsgpack.unpack(('\145'):rep(1e6))`, "stack overflow")
	l.RefusesCheaply(t, `cmsgpack.unpack(('\129'):rep(1e6))`, "stack overflow")
	l.RefusesCheaply(t, `cmsgpack.unpack(('\221\255\255\255\255'):rep(3000))`, "Missing bytes")

	small := libtest.Open("cmsgpack", Open, lua.Options{MemoryLimit: 2 << 20})
	small.RefusesCheaply(t, `cmsgpack.unpack('\221\255\255\255\255' .. ('\144'):rep(5e5))`, "not enough memory")
}

func FuzzUnpack(f *testing.F) {
	f.Add("\x82\xa1a\x93\x01\xc0\xd1\xff\x00\xcb?\xb9\x99\x99\x99\x99\x99\x9a\xd9\x01x")
	f.Add("\xdd\xff\xff\xff\xff")
	l := open()
	f.Fuzz(func(t *testing.T, data string) {
		v, failure := l.Call("unpack", lua.String(data))
		if failure != nil {
			require.Regexp(t, "Missing bytes|Bad data format|table index is|stack overflow", failure.Error())
			return
		}
		packed, failure := l.Call("pack", v)
		require.Nil(t, failure)
		if _, failure = l.Call("unpack", packed); failure != nil {
			require.Equal(t, "table index is nil", failure.Error()) // A key was too deep to pack.
		}
	})
}

func BenchmarkUnpackJob(b *testing.B) {
	l := open()
	const job = "\x86\xa8attempts\x03\xa5delay\xcd\x13\x88\xa5jobId\xa9order-117\xa9timestamp\xcbBy\x00\x00\x00\x00\x10\x00" +
		"\xb0removeOnComplete\xc3\xa7backoff\x82\xa4type\xabexponential\xa5delay\xcd\x03\xe8"
	for b.Loop() {
		if _, failure := l.Call("unpack", lua.String(job)); failure != nil {
			b.Fatal(failure)
		}
	}
}
