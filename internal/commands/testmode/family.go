// Package testmode has the TESTING command, with which a test in any language controls the server:
// its clock, its data, its failures and its random choices.
//
// The controls sit beside the engine's one path and add no second one. The clock is the one that
// every command reads, a checkpoint is a snapshot like BGSAVE's, and faults are part of the gate
// (engine/fault.go). So what a test sees is what production would do.
package testmode

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/spec"
)

const errOff = engine.Error("ERR TESTING is for tests: start the server with --test-mode yes")

// Family returns the TESTING command.
func Family() engine.Family {
	// Inside a transaction or a script, time stands still and no snapshot can be taken.
	const flags = spec.Admin | spec.NoScript | spec.NoMulti
	return engine.Family{Group: "server", Commands: []engine.Command{{
		Name: "testing", Since: since, Arity: -2,
		Summary: "Controls a server that runs with --test-mode yes. Redis has no such command.",
		Subcommands: []engine.Command{{
			Name: "clock", Syntax: "<FREEZE | RESUME | RESET | ADVANCE milliseconds:int | SET unix-time-milliseconds:time>", Since: since,
			Summary: "Stops, starts or moves the server's clock. ADVANCE expires keys; SET and RESET change only the date.",
			Arity:   -3, Flags: flags,
			Run: inTestMode(setClock),
		}, {
			Name: "checkpoint", Syntax: "name", Since: since,
			Summary: "Keeps a copy of all keys and functions in memory, under a name.",
			Arity:   3, Flags: flags,
			Run: inTestMode(checkpoint),
		}, {
			Name: "rollback", Syntax: "name", Since: since,
			Summary: "Replaces all keys and functions with a checkpoint's. Each key has the time to live that it had then.",
			Arity:   3, Flags: flags | spec.Write,
			Run: inTestMode(rollback),
		}, {
			Name: "forget", Syntax: "name", Since: since,
			Summary: "Frees a checkpoint, and tells whether there was one.",
			Arity:   3, Flags: flags,
			Run: inTestMode(forget),
		}, {
			Name: "fault", Since: since,
			Syntax:  "<CLEAR | <ERROR message | DELAY milliseconds:int | DROP> [COMMAND name] [KEY pattern] [TIMES count:int]>",
			Summary: "Makes requests fail, wait, or lose their connection after they have run. CLEAR ends all of that.",
			Arity:   -3, Flags: flags,
			Run: inTestMode(fault),
		}, {
			Name: "seed", Syntax: "seed:int", Since: since,
			Summary: "Makes the random choices that follow the same in every run.",
			Arity:   3, Flags: flags,
			Run: inTestMode(seed),
		}, help.Subcommand(since)},
	}}}
}

// since is the version of Redis that the server answered as when it gained TESTING.
const since = "8.8.0"

func inTestMode(run func(*engine.Ctx, *engine.TestMode) error) engine.Handler {
	return func(c *engine.Ctx) error {
		if c.Engine.Test == nil {
			return errOff
		}
		return run(c, c.Engine.Test)
	}
}

func seed(c *engine.Ctx, _ *engine.TestMode) error {
	n, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	c.Seed(uint64(n))
	script.Of(c).Seed(int32(n))
	return c.Reply.OK()
}
