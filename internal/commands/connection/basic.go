package connection

import (
	"bytes"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func basicCommands() []engine.Command {
	return []engine.Command{{
		Name: "ping", Syntax: "[message]", Since: "1.0.0",
		Summary: "Shows that the server is answering.",
		Arity:   -1, Flags: spec.Fast, Tips: "request_policy:all_shards response_policy:all_succeeded",
		Run: ping,
	}, {
		Name: "echo", Syntax: "message", Since: "1.0.0",
		Summary: "Sends its argument back.",
		Arity:   2, Flags: spec.Loading | spec.Stale | spec.Fast,
		Run: func(c *engine.Ctx) error { return c.Reply.Bulk(c.Arg(1)) },
	}, {
		Name: "select", Syntax: "index:int", Since: "1.0.0",
		Summary: "Chooses the database for this connection.",
		Arity:   2, Flags: spec.Loading | spec.Stale | spec.Fast,
		Run: selectDB,
	}, {
		Name: "reset", Since: "6.2.0",
		Summary: "Makes this connection as if it were new.",
		Arity:   1, Flags: handshake, Unqueued: true,
		Run: reset,
	}, {
		Name: "quit", Since: "1.0.0",
		Summary: "Hangs up after replying.",
		Arity:   -1, Flags: handshake, Unqueued: true,
		Run: quit,
	}}
}

func ping(c *engine.Ctx) error {
	switch {
	case c.Argc() > 2:
		return c.Command.ArityError()
	case c.Client.Has(engine.Subscribed) && !c.Reply.RESP3 && !c.Nested(): // It must look like a message.
		c.Reply.Array(2)
		c.Reply.BulkString("pong")
		return c.Reply.Bulk(bytes.Join(c.Args(1), nil))
	case c.Argc() == 2:
		return c.Reply.Bulk(c.Arg(1))
	}
	return c.Reply.Status("PONG")
}

func selectDB(c *engine.Ctx) error {
	db, err := args.DB(c, c.Arg(1))
	if err != nil {
		return err
	}
	c.Client.DB = db
	return c.Reply.OK()
}

func reset(c *engine.Ctx) error {
	c.Client.Reset()
	return c.Reply.Status("RESET")
}

func quit(c *engine.Ctx) error {
	c.Client.Quit()
	return c.Reply.OK()
}
