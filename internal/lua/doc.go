// Package lua is a sandboxed Lua 5.1 machine that behaves as the Lua inside Redis does. It knows
// nothing of the server.
//
// A host makes a [Machine], adds its own [GoFunction] values to the globals, protects them, and
// then compiles and calls scripts:
//
//	m := lua.New(lua.Options{Interrupt: killed})
//	m.Globals().SetString("redis", m.NewLibrary(functions))
//	m.Protect(m.Globals())
//	script, err := m.Compile("return 1 + 1", "@user_script")
//	result, failure := m.Call(script)
//
// # From source to result
//
//	source → parser → rewriter → gopher-lua's compiler → link → gopher-lua's instructions
//
// gopher-lua gives us the compiler, the calls, closures and coroutines, and the loop that runs
// instructions. Much of the rest of it is not what scripts written for Redis expect, or cannot be
// made safe: it spells numbers and errors in its own way, none of its tables can be read-only,
// t[60000000] = 1 allocates a gigabyte, and ".." allocates without asking. So the rewriter turns
// those operations into calls of Go functions, the operators, which work on our own [Table]. It
// also avoids the shapes of statement that the compiler gets wrong. The standard library is ours,
// and has nothing that reaches a file, a process or the network.
//
// # Bounds
//
// Every instruction and every loop in the library takes steps, and each few thousand steps or 10 ms
// bring a check, which calls the host's Interrupt and measures memory. Whatever allocates by a
// script's say-so calls [Machine.Charge] first. Go's stack is bounded by limits on the nesting of source,
// of patterns and of calls from Go back into Lua. Calls from Lua to Lua do not use it.
//
// Errors are panics of an [*Error], recovered by pcall or by [Machine.Call].
package lua
