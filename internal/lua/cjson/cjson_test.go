package cjson

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/lua"
	"miniredisd/internal/lua/libtest"
)

func open(options lua.Options) (l libtest.Library, reset func()) {
	l = libtest.Open("cjson", func(m *lua.Machine) (t *lua.Table) {
		t, reset = Open(m)
		return t
	}, options)
	return l, reset
}

func TestAnswersAsRedis(t *testing.T) {
	l, _ := open(lua.Options{})
	l.Replay(t)
}

func TestValuesComeBack(t *testing.T) {
	l, _ := open(lua.Options{})
	values := libtest.Values(rapid.Map(rapid.Int32(), func(n int32) float64 { return float64(n) / 8 }), 3)
	rapid.Check(t, func(t *rapid.T) {
		v := values.Draw(t, "value")
		text, failure := l.Call("encode", v)
		require.Nil(t, failure)
		require.True(t, json.Valid([]byte(text.(lua.String))))
		got, failure := l.Call("decode", text)
		require.Nil(t, failure)
		require.True(t, libtest.Equal(v, got))
	})
}

func TestResetRestoresTheDefaults(t *testing.T) {
	l, reset := open(lua.Options{})
	l.Run(t, "cjson.encode_number_precision(3), cjson.decode_array_with_array_mt(true)")
	const probe = "cjson.encode({1/3, cjson.decode('[]')})"
	assert.Equal(t, "'[0.333,[]]'", l.Run(t, probe))
	reset()
	assert.Equal(t, "'[0.33333333333333,{}]'", l.Run(t, probe))
}

func TestSharedTablesAreWrittenInFull(t *testing.T) {
	l, _ := open(lua.Options{})
	v, want := lua.Value(lua.True), "true"
	for range 14 {
		v, want = lua.NewList([]lua.Value{v, lua.Number(1), v}), "["+want+",1,"+want+"]"
	}
	got, failure := l.Call("encode", v)
	require.Nil(t, failure)
	assert.Equal(t, lua.String(want), got)
}

func TestRunawaysAreRefused(t *testing.T) {
	l, _ := open(lua.Options{})
	l.RefusesCheaply(t, "cjson.encode(nest(100, 2))", "not enough memory")
	l.RefusesCheaply(t, "cjson.encode_sparse_array(false, 0), cjson.encode({[2^31-1] = 1})", "not enough memory")
	l.Run(t, "cjson.encode_max_depth(2^30), cjson.decode_max_depth(2^30)")
	l.RefusesCheaply(t, "local t = {} t[1], t[2] = t, t return cjson.encode(t)", "excessive nesting (7998)")
	l.RefusesCheaply(t, "cjson.decode(('['):rep(1e6))", "too many nested data structures (7998)")

	small, _ := open(lua.Options{MemoryLimit: 2 << 20})
	small.RefusesCheaply(t, "cjson.decode('[' .. ('[],'):rep(2e5))", "not enough memory")
	small.RefusesCheaply(t, `cjson.encode(('\1'):rep(5e5))`, "not enough memory")
}

func TestLongCallsCanBeInterrupted(t *testing.T) {
	killed := errors.New("killed")
	text := lua.String("[" + strings.Repeat("1,", 1e5) + "1]")
	patient, _ := open(lua.Options{})
	list, _ := patient.Call("decode", text)
	l, _ := open(lua.Options{Interrupt: func() error { return killed }})
	for function, arg := range map[string]lua.Value{"decode": text, "encode": list} {
		_, failure := l.Call(function, arg)
		require.NotNil(t, failure, function)
		assert.ErrorIs(t, failure.Cause, killed, function)
	}
}

const job = `{"name":"send-mail","data":{"to":"ann@example.com","subject":"Your order","items":[17,204,3981],` +
	`"total":129.95},"opts":{"attempts":3,"delay":5000,"removeOnComplete":true},"timestamp":1767225600000}`

func FuzzDecode(f *testing.F) {
	f.Add(job)
	f.Add(`["\ud83d\ude00\n", -0x1.8p1, +1e5, nan(1), Infinity, null]`)
	l, _ := open(lua.Options{})
	_, failure := l.Call("encode_invalid_numbers", lua.True)
	require.Nil(f, failure)
	f.Fuzz(func(t *testing.T, text string) {
		v, failure := l.Call("decode", lua.String(text))
		if failure != nil && json.Valid([]byte(text)) {
			require.Regexp(t, "invalid unicode escape|too many nested", failure.Error())
		} else if failure != nil {
			require.Regexp(t, "at character|UTF-16", failure.Error())
		}
		if failure != nil {
			return
		}
		encoded, failure := l.Call("encode", v)
		require.Nil(t, failure)
		_, failure = l.Call("decode", encoded)
		require.Nil(t, failure)
	})
}

func BenchmarkJob(b *testing.B) {
	l, _ := open(lua.Options{})
	value, _ := l.Call("decode", lua.String(job))
	for function, arg := range map[string]lua.Value{"decode": lua.String(job), "encode": value} {
		b.Run(function, func(b *testing.B) {
			for b.Loop() {
				if _, failure := l.Call(function, arg); failure != nil {
					b.Fatal(failure)
				}
			}
		})
	}
}
