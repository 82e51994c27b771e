package lua

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFootprintFindsWhatAFunctionKeeps(t *testing.T) {
	m := newProtected(Options{})
	for _, kept := range []string{
		"s",
		"{s, s, {s}}",
		"{[s] = true}",
		"setmetatable({}, {s})",
		"function() return s end",
		"s:gmatch('x')",
		"coroutine.create(function() return s end)",
		"(function(f) f(s) return f end)(coroutine.wrap(function(held) coroutine.yield() end))",
		"loadstring('return [[' .. s .. ']]', 'name')",
		"(function() local t = {} t[1] = t for i = 1, 9000 do t = {t} end return t end)()",
	} {
		f, failure := run(t, m, "local s = string.rep('x', 1e6) local kept = "+kept+" return function() return kept end")
		require.Nil(t, failure, kept)
		assert.InEpsilon(t, 1e6, Footprint(f.(*Function)), 0.1, kept)
	}
}

func TestFootprintOfCodeIsNearItsRealSize(t *testing.T) {
	m := newProtected(Options{})
	runtime.GC()
	before := heapSize()
	f, err := m.Compile(strings.Repeat("a=a.b ", 5000), "@user_script")
	require.NoError(t, err)
	runtime.GC()
	ratio := float64(Footprint(f)) / float64(heapSize()-before)
	assert.True(t, 0.5 < ratio && ratio < 3, ratio)
	runtime.KeepAlive(f)
}
