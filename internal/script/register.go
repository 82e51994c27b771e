package script

import (
	"fmt"
	"log/slog"
	"strings"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
)

// A library only defines functions, which takes no time, so one that a client sends gets little.
// One from a file has passed that test once, and must not fail it now because the machine is busy.
const (
	loadTime       = 500 * time.Millisecond
	storedLoadTime = time.Minute
)

// LoadOptions say how to load a library.
type LoadOptions struct {
	Logger  *slog.Logger // for redis.log
	Replace bool         // It may take the place of one with the same name.
	Stored  bool         // It comes from a file.
}

// loading is the state of a library whose source is running.
type loading struct {
	LoadOptions
	deadline  time.Time
	functions []*Registered
	names     map[string]bool // in lower case
}

func (l *loading) interrupt() error {
	if time.Now().After(l.deadline) {
		return engine.Error("ERR FUNCTION LOAD timeout")
	}
	return nil
}

// newLoadGlobals returns the globals of a library that is loading. They give it no way to see the
// data or the clock, so it registers the same functions wherever it is loaded.
func (in *interpreter) newLoadGlobals() *lua.Table {
	redis := in.newRedisTable(map[string]lua.GoFunction{"register_function": in.register})
	in.machine.Protect(redis)
	globals := wrap(lua.String("redis"), redis)
	in.machine.Protect(globals)
	return globals
}

// load runs the Lua of a library, and returns the functions that it registers.
func (in *interpreter) load(body string, options LoadOptions) ([]*Registered, error) {
	m := in.machine
	code, err := m.Compile(body, "@user_function")
	if err != nil {
		return nil, fmt.Errorf("ERR Error compiling function: %w", err)
	}
	l := &loading{LoadOptions: options, deadline: time.Now().Add(loadTime), names: map[string]bool{}}
	if options.Stored {
		l.deadline = time.Now().Add(storedLoadTime)
	}

	globals := m.Globals()
	m.SetGlobals(in.loadGlobals)
	in.loading = l
	_, failure := m.Define(code)
	in.loading = nil
	m.SetGlobals(globals)

	if failure != nil {
		text, _ := describe(failure)
		return nil, engine.Error("ERR Error registering functions: " + text)
	}
	if len(l.functions) == 0 {
		return nil, engine.Error("ERR No functions registered")
	}
	return l.functions, nil
}

// register is redis.register_function. It takes a name and a function, or a table of named arguments.
func (in *interpreter) register(m *lua.Machine) int {
	l, f := in.loading, &Registered{Program: Program{interpreter: in}}
	switch {
	case l == nil:
		in.fail("redis.register_function can only be called on FUNCTION LOAD command")
	case m.NArgs() == 1:
		in.readNamedArguments(f, m.Arg(1))
	case m.NArgs() == 2:
		f.Name = in.mustBeString(m.Arg(1), "first argument")
		f.code = in.mustBeFunction(m.Arg(2), "second argument")
	default:
		in.fail("wrong number of arguments to redis.register_function")
	}

	m.Charge(2 * (tableSize + len(f.Name)))
	switch lower := strings.ToLower(f.Name); {
	case !isName(f.Name):
		in.fail(badName)
	case l.names[lower]:
		in.fail("Function already exists in the library")
	default:
		l.functions, l.names[lower] = append(l.functions, f), true
	}
	return 0
}

func (in *interpreter) readNamedArguments(f *Registered, arguments lua.Value) {
	t, ok := arguments.(*lua.Table)
	if !ok {
		in.fail("calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
	}
	named := false
	for key, value := range t.All() {
		name, ok := lua.ToString(key)
		if !ok {
			in.fail("named argument key given to redis.register_function is not a string")
		}
		switch strings.ToLower(name) {
		case "function_name":
			f.Name, named = in.mustBeString(value, "function_name argument given"), true
		case "description":
			description := in.mustBeString(value, "description argument given")
			f.Description = &description
		case "callback":
			f.code = in.mustBeFunction(value, "callback argument given")
		case "flags":
			f.Flags = in.readFlags(value)
		default:
			in.fail("unknown argument given to redis.register_function")
		}
	}
	switch {
	case !named:
		in.fail("redis.register_function must get a function name argument")
	case f.code == nil:
		in.fail("redis.register_function must get a callback argument")
	}
}

func (in *interpreter) readFlags(list lua.Value) (flags Flags) {
	t, ok := list.(*lua.Table)
	if !ok {
		in.fail("flags argument to redis.register_function must be a table representing function flags")
	}
	for i := 1; t.GetInt(i) != lua.Nil; i++ {
		name, _ := lua.ToString(t.GetInt(i))
		flag, known := parseFlag(strings.ToLower(name))
		if !known {
			in.fail("unknown flag given")
		}
		flags |= flag
		in.machine.Step(1)
	}
	return flags
}

func (in *interpreter) mustBeString(v lua.Value, which string) string {
	s, ok := lua.ToString(v)
	if !ok {
		in.fail(which + " to redis.register_function must be a string")
	}
	return s
}

func (in *interpreter) mustBeFunction(v lua.Value, which string) *lua.Function {
	f, ok := v.(*lua.Function)
	if !ok {
		in.fail(which + " to redis.register_function must be a function")
	}
	return f
}
