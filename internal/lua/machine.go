package lua

import (
	"maps"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"miniredisd/internal/lua/pattern"
)

// Options are what a host may choose about a machine. The zero value will do.
type Options struct {
	// Interrupt is called every few thousand steps of a running script, or sooner if they are
	// slow. It may take as long as it likes, but must not use the machine. If it returns an error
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
	state  *glua.LState // That of thread, which every argument and result goes through.
	steps  int          // Left until the next check.
	thread *thread      // The running one, or nil between calls.
	idle   []*thread
	shared *glua.Global // What gopher-lua's stacks have in common.

	options  Options
	memory   memoryMeter
	ticker   ticker
	heapSeen int // By HeapGrew.
	nesting  int // The weight of the calls from Go into Lua that are under way.

	globals         *Table
	strings         *Table // The library, in which strings find their methods.
	stringMetatable *Table
	patterns        map[patternKey]*pattern.Pattern
	random          rand48
	seeded          *rand48 // What math.random uses instead, from math.randomseed to the end of the call.

	operators operators
	receiver  Value // Between the operators getMethod and receiver.
	// A function's environment is otherwise unused, so it is pointed at one of these to mark an
	// operator, or a part of the library that is written in Lua.
	operatorMark, libraryMark glua.LTable
}

// New returns a machine whose globals hold the standard library as Redis offers it. Add to them,
// then call Protect.
func New(options Options) *Machine {
	if options.MemoryLimit == 0 {
		options.MemoryLimit = DefaultMemoryLimit
	}
	m := &Machine{options: Options{MemoryLimit: DefaultMemoryLimit}, random: initialRandom}
	m.makeOperators()
	m.globals = m.baseLibrary()
	m.strings = m.stringLibrary()
	m.stringMetatable = &Table{}
	m.stringMetatable.SetString("__index", m.strings)
	m.globals.SetString("string", m.strings)
	m.globals.SetString("table", m.tableLibrary())
	m.globals.SetString("math", m.mathLibrary())
	m.globals.SetString("coroutine", m.coroutineLibrary())
	m.globals.SetString("os", m.NewLibrary(map[string]GoFunction{"clock": osClock}))
	m.options = options // Only now, since part of the library is Lua, which must not be interrupted.
	return m
}

// Globals returns the table in which scripts find their global variables.
func (m *Machine) Globals() *Table { return m.globals }

// SetGlobals changes that table for every function of the machine, whenever it was compiled.
// It costs nothing, so FUNCTION LOAD can run in other globals than the functions that it defines.
func (m *Machine) SetGlobals(globals *Table) { m.globals = globals }

// Protect freezes t and makes reading a name that it lacks the error "Script attempted to access
// nonexistent global variable". The host can still Set in it, and a table that it sets later, such
// as KEYS, is not frozen. The metatable of strings is frozen too, and so their library.
func (m *Machine) Protect(t *Table) {
	t.metatable = m.NewLibrary(map[string]GoFunction{"__index": missingGlobal})
	t.Freeze()
	t.metatable.Freeze() // In case t was frozen already.
	m.stringMetatable.Freeze()
}

func missingGlobal(m *Machine) int {
	name, ok := ToString(m.Arg(2))
	if !ok {
		m.Errorf("Second argument to luaProtectedTableError must be a string or number")
	}
	m.Errorf("Script attempted to access nonexistent global variable '%s'", beforeZero(name))
	return 0
}

// NewFunction makes f callable from this machine's scripts.
func (m *Machine) NewFunction(f GoFunction) *Function {
	return &Function{IsG: true, GFunction: func(*glua.LState) int { return f(m) }}
}

// NewLibrary returns a table of functions, in order of name.
func (m *Machine) NewLibrary(functions map[string]GoFunction) *Table {
	t := NewTable(0, len(functions))
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		t.SetString(name, m.NewFunction(functions[name]))
	}
	return t
}

// Call runs f and returns its first result, or Nil. It is the host's way in, and must not be used
// from a GoFunction. It allocates nothing itself.
func (m *Machine) Call(f *Function, args ...Value) (result Value, failure *Error) {
	m.steps, m.memory, m.seeded = stepsPerCheck, memoryMeter{}, nil
	m.ticker.rewind()
	defer m.memory.settle(m.options.MemoryLimit)
	t := m.takeThread()
	t.state.Push(f)
	for _, arg := range args {
		t.state.Push(arg)
	}
	if failure = m.protect(t, func() { m.callPushed(len(args), 1) }); failure != nil {
		return Nil, failure
	}
	result = t.state.Get(1)
	m.release(t)
	return result, nil
}

// Define is Call for code whose closures will outlive it. gopher-lua has a closure keep the thread
// that made it, so that thread is not used again: a failed script would leave its values on it.
func (m *Machine) Define(f *Function, args ...Value) (result Value, failure *Error) {
	defer func() { m.idle = nil }()
	return m.Call(f, args...)
}
