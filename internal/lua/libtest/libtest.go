// Package libtest runs the tests of the libraries that scripts use.
package libtest

import (
	_ "embed" // For the prelude.
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/lua"
)

//go:embed prelude.lua
var prelude string

// Library is a machine with one library among its globals.
type Library struct {
	machine *lua.Machine
	table   *lua.Table
}

// Open returns a machine in which the table that open returns is the global name.
func Open(name string, open func(*lua.Machine) *lua.Table, options lua.Options) Library {
	m := lua.New(options)
	t := open(m)
	m.Globals().SetString(name, t)
	m.Protect(m.Globals())
	return Library{m, t}
}

// Call returns the first result of one of the library's functions.
func (l Library) Call(function string, args ...lua.Value) (lua.Value, *lua.Error) {
	return l.machine.Call(l.table.GetString(function).(*lua.Function), args...)
}

// Run returns the results of a line of Lua, or its error, as prelude.lua shows them. A line with
// no "return" is a list of expressions.
func (l Library) Run(t testing.TB, line string) string {
	t.Helper()
	if !strings.Contains(line, "return") {
		line = "return pass(" + line + ")" // Not a tail call, so that errors have a position.
	}
	source := strings.ReplaceAll(prelude, "\n", " ") + "return report(pcall(function() " + line + " end))"
	f, err := l.machine.Compile(source, "@user_script")
	require.NoError(t, err)
	result, failure := l.machine.Call(f)
	if failure != nil {
		return "ended: " + failure.Error()
	}
	text, _ := lua.ToString(result)
	return text
}

// Replay checks testdata/redis.txt, in which each line of Lua is followed by "=> " and what Run's
// script gave in Redis 8.8.
func (l Library) Replay(t *testing.T) {
	t.Helper()
	file, err := os.ReadFile("testdata/redis.txt")
	require.NoError(t, err)
	var code string
	for line := range strings.Lines(string(file)) {
		line = strings.TrimSpace(line)
		if want, ok := strings.CutPrefix(line, "=>"); ok {
			assert.Equal(t, strings.TrimSpace(want), l.Run(t, code), code)
		}
		code = line
	}
}

// RefusesCheaply checks that a line ends in an error, having allocated less than 16 MB.
func (l Library) RefusesCheaply(t *testing.T, line, message string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assert.Contains(t, l.Run(t, line), message, line)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(16<<20), line)
}

// Values generates booleans, strings of any bytes, numbers, and lists and records of them.
func Values(numbers *rapid.Generator[float64], depth int) *rapid.Generator[lua.Value] {
	text := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 300), func(b []byte) string { return string(b) })
	kinds := []*rapid.Generator[lua.Value]{
		rapid.Map(rapid.Bool(), func(b bool) lua.Value { return lua.Bool(b) }),
		rapid.Map(text, func(s string) lua.Value { return lua.String(s) }),
		rapid.Map(numbers, lua.NumberValue),
	}
	if depth > 0 {
		inner := rapid.SliceOfN(Values(numbers, depth-1), 0, 20)
		kinds = append(kinds,
			rapid.Map(inner, func(items []lua.Value) lua.Value { return lua.NewList(items) }),
			rapid.Custom(func(t *rapid.T) lua.Value {
				record := lua.NewTable(0, 0)
				for _, v := range inner.Draw(t, "fields") {
					record.SetString(text.Draw(t, "key"), v)
				}
				return record
			}))
	}
	return rapid.OneOf(kinds...)
}

// Equal reports whether two values are the same, comparing tables by their contents.
func Equal(a, b lua.Value) bool {
	x, _ := a.(*lua.Table)
	y, _ := b.(*lua.Table)
	if x == nil || y == nil {
		return a == b
	}
	for key := range y.All() {
		if x.Get(key) == lua.Nil {
			return false
		}
	}
	for key, value := range x.All() {
		if !Equal(value, y.Get(key)) {
			return false
		}
	}
	return true
}
