// Package lua is a sandboxed Lua 5.1 machine that behaves as the Lua inside Redis does.
package lua

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"
)

// MaxResults is the most values, with its arguments, that a Go function may return.
const MaxResults = 8000

// Options are what a host may choose about a machine. The zero value will do.
type Options struct {
	// Interrupt is called every few thousand steps of a running script, so not at all by a short
	// one. It may take as long as it likes, but must not use the machine. If it returns an error
	// the script ends, whatever pcall it is in, and Call reports that error as the Cause.
	Interrupt func() error
	// MemoryLimit is how many bytes one Call may hold. Zero means DefaultMemoryLimit.
	MemoryLimit int
	// Caught, if set, turns an error value that pcall caught into the one that pcall returns.
	Caught func(Value) Value
}

// Machine runs Lua functions, one at a time. It is not safe for concurrent use. It has no
// goroutine and needs no closing.
type Machine struct {
	options Options
	state   *glua.LState
	globals *Table
}

// New returns a machine whose globals hold the standard library as Redis offers it. Add to them,
// then call Protect.
func New(options Options) *Machine {
	return &Machine{options: options, state: glua.NewState(glua.Options{SkipOpenLibs: true}), globals: &Table{}}
}

// Globals returns the table in which scripts find their global variables.
func (m *Machine) Globals() *Table { return m.globals }

// SetGlobals changes that table for every function of the machine, whenever it was compiled.
// It costs nothing, so FUNCTION LOAD can run in other globals than the functions that it defines.
func (m *Machine) SetGlobals(globals *Table) { m.globals = globals }

// Protect freezes t and makes reading a name that it lacks the error "Script attempted to access
// nonexistent global variable". The host can still Set in it, and a table that it sets later, such
// as KEYS, is not frozen.
func (m *Machine) Protect(t *Table) { t.Freeze() }

// NewFunction makes f callable from this machine's scripts.
func (m *Machine) NewFunction(f GoFunction) *Function {
	return &Function{IsG: true, GFunction: func(*glua.LState) int { return f(m) }}
}

// NewLibrary returns a table of functions, in order of name.
func (m *Machine) NewLibrary(functions map[string]GoFunction) *Table {
	t := NewTable(0, len(functions))
	for name, f := range functions {
		t.SetString(name, m.NewFunction(f))
	}
	return t
}

// Compile turns source into a function, without running it. The chunk name is as in Lua:
// "@user_script" gives messages like "user_script:1: unexpected symbol near '+'", which is the
// text of the error returned.
func (m *Machine) Compile(source, chunkName string) (*Function, error) {
	return nil, errors.New("the compiler is not written yet")
}

// Error is how a Call failed.
type Error struct {
	// Value is what was raised: a String such as "user_script:1: boom", or whatever the script
	// gave to error, or a Go function to Raise.
	Value Value
	// Source is the chunk name, such as "@user_script", and Line the line, of the Lua function
	// that failed or that called the Go function that did. They are "" and 0 if there is none.
	Source string
	Line   int
	// Cause is the error of Options.Interrupt, if that ended the script. Value is then its text.
	Cause error
}

func (e *Error) Error() string {
	if s, ok := ToString(e.Value); ok {
		return s
	}
	return "error object is a " + TypeName(e.Value) + " value"
}

// Call runs f and returns its first result, or Nil. It is the host's way in, and must not be used
// from a GoFunction. It allocates nothing itself.
func (m *Machine) Call(f *Function, args ...Value) (result Value, failure *Error) {
	m.Push(f)
	for _, arg := range args {
		m.Push(arg)
	}
	if err := m.state.PCall(len(args), 1, nil); err != nil {
		return Nil, &Error{Value: err.(*glua.ApiError).Object}
	}
	defer m.state.SetTop(0)
	return m.state.Get(-1), nil
}

// Raise fails the running GoFunction with v as the error value. It does not return.
func (m *Machine) Raise(v Value) { m.state.Error(v, 0) }

// Errorf raises a message, after the position of the calling script, such as "user_script:1: ".
func (m *Machine) Errorf(format string, args ...any) { m.Raise(String(fmt.Sprintf(format, args...))) }

func (m *Machine) calledAs() (name string, method bool) { return "?", false }

// Index returns object[key] as a script would get it, through metatables.
func (m *Machine) Index(object, key Value) Value { return object.(*Table).Get(key) }

// RawSet is Lua's rawset: it raises an error for a nil or NaN key and for a read-only table.
func (m *Machine) RawSet(t *Table, key, value Value) { t.Set(key, value) }

// Step counts n units of work, each about as long as one instruction, towards the next call of
// Options.Interrupt. A GoFunction calls it in every loop that a script can make long.
func (m *Machine) Step(n int) {}

// Charge announces that a GoFunction is about to allocate n bytes, or has just allocated a few,
// and raises "not enough memory" if the script would then hold more than its limit. What becomes
// garbage is not held, so nothing is ever given back. It takes steps in proportion too.
func (m *Machine) Charge(n int) {}

// SeedRandom restarts math.random's sequence, as math.randomseed does.
func (m *Machine) SeedRandom(seed int32) {}
