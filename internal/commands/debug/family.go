// Package debug has the DEBUG command, which is for tests and for looking inside the server.
package debug

import (
	"slices"

	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the DEBUG command.
func Family() engine.Family {
	actions := slices.Concat(controls(), inspections(), fileActions(), scriptActions())
	return engine.Family{Group: "server", Commands: []engine.Command{{
		Name: "debug", Syntax: "action [argument [argument ...]]", Since: "1.0.0",
		Summary: "Looks inside the server or interferes with it, if enable-debug-command is set. DEBUG HELP lists the actions.",
		Arity:   -2, Flags: spec.Admin | spec.NoScript | spec.Loading | spec.Stale,
		Run: func(c *engine.Ctx) error { return debug(c, actions) },
	}}}
}

// An action is described like a subcommand. But Redis's clients, access rules and statistics all
// know DEBUG as a single command, so the actions are not in the engine's table.
type action = engine.Command

func debug(c *engine.Ctx, actions []action) error {
	if !c.Engine.Config().EnableDebugCommand.Allows(c.Client.Peer.Local()) {
		return engine.Error(`ERR DEBUG command not allowed. If the enable-debug-command option is set to "local", ` +
			"you can run it from a local connection, otherwise you need to set this option in the configuration file, " +
			"and then restart the server.")
	}
	if engine.Is(c.Arg(1), "help") && c.Argc() == 2 {
		return help.Write(c.Reply, &engine.Command{Name: "debug", Summary: "Is for tests.", Subcommands: actions})
	}
	for i := range actions {
		if a := &actions[i]; engine.Is(c.Arg(1), a.Name) && a.Accepts(c.Argc()) {
			return a.Run(c)
		}
	}
	return help.Misuse(c)
}
