package scripting

import (
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/spec"
)

func scriptCommand() engine.Command {
	return engine.Command{
		Name: "script", Since: "2.6.0", Summary: "Manages the cache of Lua scripts.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "load", Syntax: "script", Since: "2.6.0",
			Summary: "Compiles a script, keeps it until SCRIPT FLUSH, and gives the SHA-1 that EVALSHA takes.",
			Arity:   3, Flags: spec.NoScript | spec.Stale, Tips: toAllNodes,
			Run: scriptLoad,
		}, {
			Name: "exists", Syntax: "sha1 [sha1 ...]", Since: "2.6.0",
			Summary: "Says which of some scripts are cached.",
			Arity:   -3, Flags: spec.NoScript, Tips: "request_policy:all_shards response_policy:agg_logical_and",
			Run: scriptExists,
		}, {
			Name: "flush", Syntax: "[ASYNC|SYNC]", Since: "2.6.0",
			Summary: "Forgets every script.",
			Arity:   -2, Flags: spec.NoScript, Tips: toAllNodes,
			Run: scriptFlush,
		}, {
			Name: "kill", Since: "2.6.0",
			Summary: "Ends a script that has run past busy-reply-threshold, unless it has written.",
			Arity:   2, Flags: spec.NoScript | spec.AllowBusy, Tips: toBusyShard,
			Run: kill(script.Script),
		}, {
			Name: "debug", Syntax: "NO", Since: "3.2.0",
			Summary: "Takes only NO, since there is no debugger.",
			Arity:   3, Flags: spec.NoScript,
			Run: scriptDebug,
		}, help.Subcommand("5.0.0")},
	}
}

func scriptLoad(c *engine.Ctx) error {
	program, err := script.Of(c).Cache().Load(c.Arg(2))
	if err != nil {
		return err
	}
	return c.Reply.BulkString(program.Name)
}

func scriptExists(c *engine.Ctx) error {
	c.Reply.Array(c.Argc() - 2)
	for _, name := range c.Args(2) {
		c.Reply.Flag(script.Of(c).Cache().Has(name))
	}
	return nil
}

func scriptFlush(c *engine.Ctx) error {
	if !isFlushMode(c) {
		return engine.Error("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	script.Of(c).Cache().Flush()
	return c.Reply.OK()
}

func kill(kind script.Kind) engine.Handler {
	return func(c *engine.Ctx) error {
		if err := script.Of(c).Kill(kind); err != nil {
			return err
		}
		return c.Reply.OK()
	}
}

func scriptDebug(c *engine.Ctx) error {
	switch mode := c.Arg(2); {
	case engine.Is(mode, "no"):
		return c.Reply.OK()
	case engine.Is(mode, "yes") || engine.Is(mode, "sync"):
		return engine.Error("ERR miniredisd has no Lua debugger")
	}
	return engine.Error("ERR Use SCRIPT DEBUG YES/SYNC/NO")
}
