package lua

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const unlockScript = `if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) else return 0 end`

// newHost returns a machine on which redis.call returns its last argument.
func newHost() *Machine {
	m := New(Options{Interrupt: func() error { return nil }})
	m.Globals().SetString("redis", m.NewLibrary(map[string]GoFunction{
		"call": func(m *Machine) int { return m.Return(m.Arg(m.NArgs())) },
		"fail": func(m *Machine) int { m.Raise(m.Arg(1)); return 0 },
		"bug":  func(*Machine) int { panic("bug") },
	}))
	m.Protect(m.Globals())
	m.Globals().SetString("KEYS", NewList([]Value{String("lock")}))
	m.Globals().SetString("ARGV", NewList([]Value{String("lock")}))
	return m
}

func TestCallAllocatesNothing(t *testing.T) {
	m := newHost()
	f, err := m.Compile(unlockScript, "@user_script")
	require.NoError(t, err)
	var result Value
	assert.Zero(t, testing.AllocsPerRun(100, func() { result, _ = m.Call(f) }))
	assert.Equal(t, String("lock"), result)
}

func TestErrorsSayWhere(t *testing.T) {
	m := newHost()
	for source, want := range map[string]Error{
		"\nreturn redis.fail(true)":                                {Value: True, Source: "@user_script", Line: 2},
		"local function f()\n\nerror('x', 0) end\nreturn f()":      {Value: String("x"), Source: "@user_script", Line: 3},
		"\nreturn 1 < nil":                                         {Value: String("user_script:2: attempt to compare number with nil"), Source: "@user_script", Line: 2},
		"loadstring('redis.fail(1)', '@other')()":                  {Value: Number(1), Source: "@other", Line: 1},
		"coroutine.wrap(function()\nredis.fail(false)\nend)() x()": {Value: False, Source: "@user_script", Line: 3},
	} {
		_, failure := run(t, m, source)
		require.NotNil(t, failure, source)
		assert.Equal(t, want, *failure, source)
	}
}

func TestScriptsCannotCatchTheHostsPanics(t *testing.T) {
	for _, source := range []string{"pcall(redis.bug)", "coroutine.resume(coroutine.create(function() redis.bug() end))"} {
		assert.Panics(t, func() { _, _ = run(t, newHost(), source) }, source)
	}
}

func TestCaughtChangesWhatPcallReturns(t *testing.T) {
	m := newProtected(Options{Caught: func(v Value) Value { return v.(*Table).GetString("err") }})
	result, _ := run(t, m, "return select(2, pcall(error, {err = 'x'}))")
	assert.Equal(t, String("x"), result)
}

func TestFunctionsOutliveTheirCallAndItsGlobals(t *testing.T) {
	m, loading := newHost(), &Table{}
	usual := m.Globals()
	loading.SetString("start", Number(10))
	m.Protect(loading)
	m.SetGlobals(loading)
	counter, failure := run(t, m, "local n = start return function(fail) n = n + #KEYS assert(not fail) return n end")
	require.Nil(t, failure)

	m.SetGlobals(usual)
	_, failure = m.Call(counter.(*Function), True)
	require.NotNil(t, failure)
	result, _ := m.Call(counter.(*Function))
	assert.Equal(t, Number(12), result)
}

func TestResetForgetsWhatAScriptDid(t *testing.T) {
	m := newHost()
	_, failure := run(t, m, "KEYS[2] = 1 KEYS.x = 1 setmetatable(KEYS, {__index = type})")
	require.Nil(t, failure)
	m.Globals().GetString("KEYS").(*Table).Reset(1)[0] = String("new")
	result, _ := run(t, m, "return KEYS[1] .. tostring(KEYS[2]) .. tostring(KEYS.x)")
	assert.Equal(t, String("newnilnil"), result)
}

func TestCoroutinesLeaveNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	_, failure := run(t, newHost(), "for i = 1, 100 do coroutine.wrap(function() coroutine.yield() end)() end")
	require.Nil(t, failure)
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

// FuzzScript requires that no source makes compiling or running panic, or go on for ever.
func FuzzScript(f *testing.F) {
	f.Add(unlockScript)
	f.Add("local t = {1, x = 2, ...} for k, v in pairs(t) do t[k] = v .. [[a]] end return #t, -2 ^ 0x1")
	f.Add("local function f(a, ...) repeat a = a - 1 until a < 0 or not a return arg end return pcall(f, 3)")
	f.Add("return ('a(b)'):gsub('(%a*)%b()[^x-z]?%1', '%1'), ('%5.2f%q'):format(1, '\\0')")
	f.Add("return coroutine.wrap(function(...) return coroutine.yield(...) end)(1)")
	f.Fuzz(func(_ *testing.T, source string) {
		m := newProtected(Options{MemoryLimit: 16 << 20, Interrupt: func() error { return assert.AnError }})
		if script, err := m.Compile(source, "@user_script"); err == nil {
			_, _ = m.Call(script)
		}
	})
}

// FuzzLibrary does the same for the parsers of patterns, formats and numbers.
func FuzzLibrary(f *testing.F) {
	f.Add("key:12 (a)", "^(%a+):()[%d-]*%s-%b()%f[%z]$", "%1%%")
	f.Add("0x1p-2", "%-05.2f %#x", "16")
	m := newProtected(Options{MemoryLimit: 16 << 20, Interrupt: func() error { return assert.AnError }})
	script, err := m.Compile(`
		local a, b, c = ...
		pcall(string.find, a, b) pcall(string.gsub, a, b, c) pcall(string.gmatch(a, b))
		pcall(string.format, b, a, c) pcall(tonumber, a, c)
		assert(loadstring('return ' .. string.format('%q', a))() == a)`, "@user_script")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if _, failure := m.Call(script, String(a), String(b), String(c)); failure != nil {
			require.Error(t, failure.Cause, failure.Error())
		}
	})
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newProtected(Options{})
	}
}

func BenchmarkScript(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"empty", "return 1"},
		{"unlock", unlockScript},
		{"sum", "local x = 0 for i = 1, 1000 do x = x + i end return x"},
		{"multiply", "local x = 0 for i = 1, 1000 do x = (x * 3 + i) % 1000 end return x"},
		{"list", "local t = {} for i = 1, 1000 do table.insert(t, i) end local n = 0 for _, v in ipairs(t) do n = n + t[v] end return n"},
		{"record", "for i = 1, 1000 do local t = {id = i, name = 'x'} t.id = t.name end"},
		{"concat", "for i = 1, 1000 do local key = KEYS[1] .. ':' .. i end"},
		{"strings", "for i = 1, 1000 do local n = tonumber(string.match('job:123', ':(%d+)$')) string.format('%s:%d', ('abc'):sub(2), n) end"},
		{"pcall", "for i = 1, 1000 do pcall(type, i) end"},
		{"caught", "for i = 1, 1000 do pcall(error, 'x') end"},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := newHost()
			f, err := m.Compile(c.source, "@user_script")
			require.NoError(b, err)
			for b.Loop() {
				if _, failure := m.Call(f); failure != nil {
					b.Fatal(failure)
				}
			}
		})
	}
}
