package lua

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newProtected(options Options) *Machine {
	m := New(options)
	m.Protect(m.Globals())
	return m
}

func run(t testing.TB, m *Machine, source string) (Value, *Error) {
	f, err := m.Compile(source, "@user_script")
	require.NoError(t, err, source)
	return m.Call(f)
}

func assertUsable(t *testing.T, m *Machine) {
	result, failure := run(t, m, "return coroutine.wrap(function() return select(2, pcall(tostring, 1)) end)()")
	require.Nil(t, failure)
	assert.Equal(t, String("1"), result)
}

func TestInterruptEndsWhatWouldNotEnd(t *testing.T) {
	killed := errors.New("killed")
	for _, source := range []string{
		"while true do end",
		"repeat until false",
		"for i = 1, 2, 0 do end for i = 2, 1, 0 do end",
		"for _ in os.clock do end",
		"local function f() return f() end f()",
		"local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(100)",
		"while true do pcall(function() while true do end end) end",
		"while true do xpcall(function() while true do end end, function() while true do end end) end",
		"xpcall(error, function() while true do end end)",
		"while true do coroutine.resume(coroutine.create(function() while true do pcall(error) end end)) end",
		"pcall(coroutine.wrap(function() while true do end end))",
		"for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end",
		"load(math.random)",
		"pcall(string.find, string.rep('a', 100), string.rep('a*', 50) .. 'b')",
		"string.rep('a', 100):gsub(string.rep('a-', 50) .. 'b', '')",
		"string.rep('(', 100000):find('%b()')",
		"table.insert({}, -2^31, 1)",
		"table.sort({string.rep('qwertyuiopasdfghjklzxcvbnm', 300):byte(1, -1)})",
		"string.rep('x', 1e6):upper():lower():reverse():upper()",
	} {
		calls := 0
		m := newProtected(Options{Interrupt: func() error {
			if calls++; calls == 3 { // Only once, so swallowing it would hang the test.
				return killed
			}
			return nil
		}})
		_, failure := run(t, m, "\n"+source)
		require.NotNil(t, failure, source)
		assert.Equal(t, Error{Value: String("killed"), Source: "@user_script", Line: 2, Cause: killed}, *failure, source)
		assertUsable(t, m)
	}
}

func TestInterruptComesWhenStepsAreSlow(t *testing.T) {
	m := newProtected(Options{Interrupt: func() error { return assert.AnError }})
	m.Globals().SetString("slow", m.NewFunction(func(*Machine) int {
		time.Sleep(tick)
		return 0
	}))
	_, failure := run(t, m, "for i = 1, 1000 do slow() end")
	assert.EqualError(t, failure, assert.AnError.Error())
}

func TestAShortScriptIsNotBlamedForWhatOthersAllocate(t *testing.T) {
	var others [][]byte
	m := newProtected(Options{MemoryLimit: 16 << 20, Interrupt: func() error {
		others = append(others, make([]byte, 8<<20))
		return nil
	}})
	_, failure := run(t, m, "for i = 1, 55000 do end")
	assert.Nil(t, failure)
	assert.GreaterOrEqual(t, len(others), 5)
}

func TestASeedLastsForOneCall(t *testing.T) {
	m := newProtected(Options{})
	_, _ = run(t, m, "math.randomseed(7) math.random()")
	got, _ := run(t, m, "return math.random()")
	want, _ := run(t, newProtected(Options{}), "return math.random()")
	assert.Equal(t, want, got)
}

func TestRunawayRecursion(t *testing.T) {
	tailCallOfLargeFrame := "local g local function f() return g() end function g() " + strings.Repeat("local a ", 150) + "f() end "
	m := newProtected(Options{})
	for _, source := range []string{
		"local function f() f() end f()",
		"local function f(...) f(1, ...) end f()",
		tailCallOfLargeFrame + "f()",
		tailCallOfLargeFrame + "coroutine.wrap(f)()",
		"local function f() for _ in f do end end f()",
		"local t = setmetatable({}, {__call = function(t) t() end}) t()",
		"local t = setmetatable({}, {__index = function(t) return t.x end}) return t.x",
		"local t = setmetatable({}, {__newindex = function(t) t.x = 1 end}) t.x = 1",
		"local t = setmetatable({}, {__add = function(t) return t + 1 end}) return t + 1",
		"local t = setmetatable({}, {__concat = function(t) return t .. 1 end}) return t .. 1",
		"local t = setmetatable({}, {__lt = function(t) return t < t end}) return t < t",
		"tostring(setmetatable({}, {__tostring = tostring}))",
		"local function f() string.gsub('a', 'a', f) end f()",
		"local function f() table.sort({1, 2}, f) end f()",
		"local function f() error(select(2, pcall(f)), 0) end f()",
		"local function f() coroutine.wrap(f)() end f()",
		"local function f() error(select(2, load(f)), 0) end f()",
		"local s = 'loadstring(...)(...)' coroutine.wrap(loadstring(s))(s)",
	} {
		_, failure := run(t, m, source)
		require.NotNil(t, failure, source)
		assert.Contains(t, failure.Error(), "stack overflow", source)
		assertUsable(t, m)
	}
	_, failure := run(t, m, "string.rep('a', 20000):find(string.rep('a?', 20000))")
	assert.EqualError(t, failure, "user_script:1: pattern too complex")
}

func TestRunawayAllocation(t *testing.T) {
	m := newProtected(Options{MemoryLimit: 4 << 20})
	runtime.GC() // Or another test's garbage would be room for this.
	before := heapSize()
	for _, source := range []string{
		"local s = 'x' while true do s = s .. s end",
		"string.rep('xx', 2^31 - 1)",
		"local t = {} for i = 1, 1e9 do t[i] = true end",
		"local t = {} for i = 1, 1e9 do t[-i] = true end",
		"local t while true do t = {t} end",
		"local f while true do local g = f f = function() return g end end",
		"local t = {} while true do t[#t + 1] = coroutine.create(function() end) end",
		"local t = {} while true do t[#t + 1] = loadstring('return 1') end",
		"local s = string.rep('x', 1e5) s:gsub('.', s)",
		"local s, t = string.rep('x', 1e6), {} for i = 1, 1e4 do t[i] = s end table.concat(t)",
		"local s, t = string.rep('x', 1e6), {} for i = 1, 1e3 do t[i] = s end string.rep('%s', 1e3):format(unpack(t))",
		"local s = string.rep('x', 1e5) load(function() return s end) error('not enough memory', 0)",
		"local s = string.rep('x', 1e6) s:match(s)",
	} {
		_, failure := run(t, m, source)
		assert.EqualError(t, failure, "not enough memory", source)
		assert.Less(t, heapSize(), before+2<<20, source)
		assertUsable(t, m)
	}
}

func TestGarbageAndSparseKeysAreAffordable(t *testing.T) {
	result, failure := run(t, newProtected(Options{MemoryLimit: 4 << 20}), `
		local t = {}
		t[60000000] = 1
		for i = 1, 100 do t[i] = string.rep('x', 500000):sub(1, 5) end
		return #t`)
	require.Nil(t, failure)
	assert.Equal(t, Number(100), result)
}

func TestHugeSource(t *testing.T) {
	const million = 1_000_000
	m, repeat := New(Options{}), strings.Repeat
	for _, c := range []struct{ source, problem string }{
		{"return " + repeat("(", million), "too many syntax levels"},
		{"return " + repeat("{", million), "too many syntax levels"},
		{"return " + repeat("not ", million), "too many syntax levels"},
		{"return " + repeat("1 .. ", million), "too many syntax levels"},
		{repeat("do ", million), "too many syntax levels"},
		{repeat("return function() ", million), "too many syntax levels"},
		{"return 1" + repeat("+1", million), "too many tokens"},
		{repeat("f(function() end) ", million/50), "too many tokens"},
		{"return 1" + repeat("+1", 2000), "too many syntax levels"},
		{"return a" + repeat(".a", 2000), "too many syntax levels"},
		{"return a" + repeat("()", 2000), "too many syntax levels"},
		{"if a then " + repeat("elseif a then ", 2000) + "end", "too many syntax levels"},
		{"f(" + repeat("1, ", 600) + "1)", "too complex"},
		{repeat("local a ", 300), "too complex"},
		{"for i = 1, 2 do " + repeat("a=a ", 30_000) + "end", "control structure too long"},
		{"repeat " + repeat("a=a ", 30_000) + "until a", "control structure too long"},
		{"if a then " + repeat("a=a ", 30_000) + "end", "control structure too long"},
	} {
		_, err := m.Compile(c.source, "@user_script")
		assert.ErrorContains(t, err, c.problem, c.source[:30])
	}
}
