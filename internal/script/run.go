package script

import (
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
)

// A Program is a script or a function, ready to run.
type Program struct {
	Name  string
	Flags Flags

	code        *lua.Function
	interpreter *interpreter
}

// A run is the state of one call of a program.
type run struct {
	ctx     *engine.Ctx
	state   *State
	program *Program
	request [][]byte

	readOnly   bool
	resp3      bool // redis.setresp
	unrecorded bool // redis.set_repl
	wrote      bool // It has called a command that may write, so it must be let finish.
	killed     bool

	// The clock is first read at the first interrupt, which a short run seldom gets to.
	started, servedOthers time.Time
}

// Run runs the program for the request in c, with some of its arguments, and replies.
func (p *Program) Run(c *engine.Ctx, keys, args [][]byte, readOnly bool) error {
	s, in := Of(c), p.interpreter
	if err := p.admit(c, readOnly); err != nil {
		return err
	}
	in.run = run{ctx: c, state: s, program: p, request: c.Args(0), readOnly: readOnly || p.Flags&noWrites != 0}
	s.running = &in.run
	db := c.Client.DB

	c.PrefetchKeys()
	c.BeginNested()
	if result, failure := in.call(p.code, keys, args); failure != nil {
		in.run.replyFailure(failure)
	} else {
		in.replyResult(result)
	}
	c.EndNested()

	c.Client.DB, s.running = db, nil
	if in.tidy(); in.kind == Function && in.machine.HeapGrew() {
		s.libraries.restartSwollen(lua.DefaultMemoryLimit, c.Engine.Logger)
	}
	return nil
}

// admit judges a program that has declared its flags. The engine has usually done so, but not if
// the program was unknown when a transaction queued the request.
func (p *Program) admit(c *engine.Ctx, readOnly bool) error {
	switch {
	case p.Flags&(undeclared|noWrites) != 0:
		return nil
	case c.WritesRefused() != nil:
		return c.WritesRefused()
	case readOnly:
		return engine.Error("ERR Can not execute a script with write flag using *_ro command.")
	case p.Flags&allowOOM == 0 && c.OutOfMemory():
		return engine.Error("OOM allow-oom flag is not set on the script, can not run it when used memory > 'maxmemory'")
	}
	return nil
}
