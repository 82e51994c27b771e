package script

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
	"miniredisd/internal/lua/bit"
	"miniredisd/internal/lua/cjson"
	"miniredisd/internal/lua/cmsgpack"
	"miniredisd/internal/lua/pack"
	"miniredisd/internal/resp"
)

// A Kind is one of the two ways in which programs come to the server.
type Kind int

// The kinds.
const (
	Script Kind = iota
	Function
)

// An interpreter is a machine, and what its programs need to reach the engine.
type interpreter struct {
	kind      Kind
	machine   *lua.Machine
	resetJSON func() // undoes a program's changes to cjson's settings

	// At most one of these is in progress.
	run     run
	loading *loading

	keys, argv  *lua.Table // a script's KEYS and ARGV
	loadGlobals *lua.Table // all that a library can see while it loads

	// Scratch space for redis.call.
	args    [][]byte
	text    []byte
	replies resp.Writer
	latest  *engine.Command
}

func newInterpreter(kind Kind) *interpreter {
	in := &interpreter{kind: kind}
	in.machine = lua.New(lua.Options{Interrupt: in.interrupt, Caught: plainError})
	m, globals := in.machine, in.machine.Globals()
	globals.SetString("redis", in.redisTable())
	json, resetJSON := cjson.Open(m)
	in.resetJSON = resetJSON
	globals.SetString("cjson", json)
	globals.SetString("cmsgpack", cmsgpack.Open(m))
	globals.SetString("struct", pack.Open(m))
	globals.SetString("bit", bit.Open(m))
	m.Protect(globals)

	if kind == Script {
		in.newArguments()
	} else {
		in.loadGlobals = in.newLoadGlobals()
	}
	return in
}

func (in *interpreter) newArguments() {
	in.keys, in.argv = new(lua.Table), new(lua.Table)
	in.machine.Globals().SetString("KEYS", in.keys)
	in.machine.Globals().SetString("ARGV", in.argv)
}

// call runs a program's code.
func (in *interpreter) call(code *lua.Function, keys, args [][]byte) (lua.Value, *lua.Error) {
	in.resetJSON()
	if in.kind == Function {
		// A function may keep its arguments, so each call has tables of its own.
		return in.machine.Call(code, fill(new(lua.Table), keys), fill(new(lua.Table), args))
	}
	fill(in.keys, keys)
	fill(in.argv, args)
	return in.machine.Call(code)
}

func fill(t *lua.Table, texts [][]byte) *lua.Table {
	items := t.Reset(len(texts))
	for i, text := range texts {
		items[i] = lua.String(text)
	}
	return t
}

// tidy lets go of what a run has left, so that the next cannot see it and it is not kept alive.
func (in *interpreter) tidy() {
	if in.kind == Script {
		in.keys.Reset(0)
		in.argv.Reset(0)
	}
	in.run = run{}
}
