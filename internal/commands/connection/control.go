package connection

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func controlSubcommands() []engine.Command {
	return []engine.Command{{
		Name: "reply", Syntax: "<ON | OFF | SKIP>", Since: "3.2.0",
		Summary: "Has this connection's replies dropped: from now on, or only the next.",
		Arity:   3, Flags: clientFlags,
		Run: setReply,
	}, {
		Name: "no-touch", Syntax: "<ON | OFF>", Since: "7.2.0",
		Summary: "Stops this connection's reads from counting as uses of a key, but for TOUCH.",
		Arity:   3, Flags: clientFlags,
		Run: func(c *engine.Ctx) error { return switchState(c, engine.NoTouch) },
	}, {
		Name: "no-evict", Syntax: "<ON | OFF>", Since: "7.0.0",
		Summary: "Exempts this connection from maxmemory-clients.",
		Arity:   3, Flags: clientFlags | spec.Admin,
		Run: func(c *engine.Ctx) error { return switchState(c, engine.NoEvict) },
	}, {
		Name: "unblock", Syntax: "client-id:int [TIMEOUT | ERROR]", Since: "5.0.0",
		Summary: "Ends the wait of a connection that is in a blocking command.",
		Arity:   -3, Flags: clientFlags | spec.Admin,
		Run: unblock,
	}, {
		Name: "pause", Syntax: "timeout:int [WRITE | ALL]", Since: "3.0.0",
		Summary: "Holds back all commands, or only writes, for some milliseconds.",
		Arity:   -3, Flags: clientFlags | spec.Admin,
		Run: pause,
	}, {
		Name: "unpause", Since: "6.2.0",
		Summary: "Ends a pause early.",
		Arity:   2, Flags: clientFlags | spec.Admin,
		Run: unpause,
	}}
}

func setReply(c *engine.Ctx) error {
	switch mode := c.Arg(2); {
	case engine.Is(mode, "on"):
		c.Client.Set(engine.Muted|engine.MutedOnce|engine.MutedNext, false)
	case engine.Is(mode, "off"):
		c.Client.Set(engine.Muted, true)
	case engine.Is(mode, "skip"):
		c.Client.Set(engine.MutedOnce|engine.MutedNext, true)
	default:
		return args.ErrSyntax
	}
	if c.Client.Has(engine.Muted|engine.MutedOnce) && !c.Nested() { // EXEC's array must stay whole.
		return nil
	}
	return c.Reply.OK()
}

func switchState(c *engine.Ctx, state engine.State) error {
	on := engine.Is(c.Arg(2), "on")
	if !on && !engine.Is(c.Arg(2), "off") {
		return args.ErrSyntax
	}
	c.Client.Set(state, on)
	return c.Reply.OK()
}

func unblock(c *engine.Ctx) error {
	var reply error
	switch {
	case c.Argc() > 4:
		return help.Misuse(c)
	case c.Argc() == 3 || engine.Is(c.Arg(3), "timeout"):
	case engine.Is(c.Arg(3), "error"):
		reply = engine.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK")
	default:
		return engine.Error("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	id, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	client := c.ClientByID(id)
	return c.Reply.Flag(client != nil && c.Unblock(client, reply))
}

func pause(c *engine.Ctx) error {
	all := c.Argc() == 3 || engine.Is(c.Arg(3), "all")
	if c.Argc() > 4 {
		return help.Misuse(c)
	} else if !all && !engine.Is(c.Arg(3), "write") {
		return engine.Error("ERR CLIENT PAUSE mode must be WRITE or ALL")
	}
	d, err := args.TimeoutMillis(c, c.Arg(2))
	if err != nil {
		return err
	}
	c.Pause(d, all)
	return c.Reply.OK()
}

func unpause(c *engine.Ctx) error {
	c.Unpause()
	return c.Reply.OK()
}
