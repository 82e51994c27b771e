// Package script runs Lua scripts and functions on the engine.
//
// # Glossary
//
//   - A program is compiled Lua with a name and flags. A script is one that EVAL or SCRIPT LOAD
//     was given, named by its SHA-1 (cache.go). A function is one that a library has registered.
//   - A library is source that registers functions as it loads (library.go, register.go).
//     Libraries are data: they are saved with the keys. Scripts are only a cache.
//   - An interpreter is a Lua machine with the table called redis in it (interpreter.go, api.go).
//     The scripts share one and the libraries another, so that either can be flushed by dropping it.
//   - A run is one call of a program (run.go). EVAL and FCALL differ only in how they find it and
//     in where its arguments go.
//
// # The path of a run
//
//	Program.Run    judge the flags, and make tables of the arguments
//	  redis.call   admit the command, and have the engine run it into a buffer   call.go
//	               turn that reply into Lua values                               decode.go
//	  interrupt    now and then: if it has overrun, give other clients a turn    overrun.go
//	               turn the result into a reply                                  encode.go
//
// A command that a script calls takes the engine's one path, so it expires, notifies and is
// recorded like any other. Its reply is written as RESP and read back. That costs a few
// nanoseconds, and no handler needs to know of Lua.
package script

import "miniredisd/internal/engine"

// State is all that an engine has of scripts and functions. It is used under the engine's lock.
type State struct {
	// AllowDebug lets programs call DEBUG PROTOCOL and DEBUG SLEEP, for tests. Other commands that
	// are not for scripts could take the engine from under one.
	AllowDebug bool

	cache     Cache
	libraries *Libraries
	running   *run
}

// Of returns an engine's state, which is made on first use.
func Of(c *engine.Ctx) *State {
	s, ok := c.Engine.Scripts.(*State)
	if !ok {
		s = &State{libraries: new(Libraries)}
		c.Engine.Scripts = s
	}
	return s
}

// Cache returns the scripts.
func (s *State) Cache() *Cache { return &s.cache }

// Functions returns the libraries.
func (s *State) Functions() *Libraries { return s.libraries }

// SetFunctions replaces all the libraries.
func (s *State) SetFunctions(l *Libraries) { s.libraries = l }

// Libraries implements engine.Scripts.
func (s *State) Libraries() []string {
	var sources []string
	for _, library := range s.libraries.All() {
		sources = append(sources, library.Source)
	}
	return sources
}
