package keys

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func expiryCommands() []engine.Command {
	setter := func(name, time, since, summary string, unit args.TimeUnit) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key " + time + " [NX | XX | GT | LT]", Since: since, Summary: summary,
			Arity: -3, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update),
			Run: func(c *engine.Ctx) error { return expire(c, unit) },
		}
	}
	getter := func(name, since, summary, tips string, unit args.TimeUnit) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key", Since: since, Summary: summary + " Gives -1 if never, and -2 for no key.",
			Arity: 2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO|spec.Access), Tips: tips,
			Run: func(c *engine.Ctx) error { return timeToLive(c, unit) },
		}
	}
	return []engine.Command{
		setter("expire", "seconds:int", "1.0.0", "Makes a key expire after some seconds.", args.EX),
		setter("pexpire", "milliseconds:int", "2.6.0", "Makes a key expire after some milliseconds.", args.PX),
		setter("expireat", "unix-time-seconds:time", "1.2.0", "Makes a key expire at a time in seconds.", args.EXAT),
		setter("pexpireat", "unix-time-milliseconds:time", "2.6.0", "Makes a key expire at a time in milliseconds.", args.PXAT),
		getter("ttl", "1.0.0", "Says in how many seconds a key expires.", "nondeterministic_output", args.EX),
		getter("pttl", "2.6.0", "Says in how many milliseconds a key expires.", "nondeterministic_output", args.PX),
		getter("expiretime", "7.0.0", "Says when a key expires, in seconds.", "", args.EXAT),
		getter("pexpiretime", "7.0.0", "Says when a key expires, in milliseconds.", "", args.PXAT),
		{
			Name: "persist", Syntax: "key", Since: "2.2.0",
			Summary: "Stops a key from expiring.",
			Arity:   2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update),
			Run: func(c *engine.Ctx) error { return c.Reply.Flag(c.Write(c.Arg(1)).Persist()) },
		},
	}
}

func expire(c *engine.Ctx, unit args.TimeUnit) error {
	condition, err := parseCondition(c.Args(3))
	if err != nil {
		return err
	}
	amount, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	deadline, err := unit.Deadline(c, amount)
	if err != nil {
		return err
	}
	key := c.Write(c.Arg(1))
	if !key.Exists() || !condition.Allows(key.Deadline(), deadline) {
		return c.Reply.Flag(false)
	}
	key.Expire(deadline)
	key.LogDeadline()
	return c.Reply.Flag(true)
}

func parseCondition(options args.Options) (c args.ExpiryCondition, err error) {
	for options.More() {
		if !c.Take(&options) {
			return c, engine.Error("ERR Unsupported option " + engine.Shown(options.Next()))
		}
	}
	switch {
	case c.NX && (c.XX || c.GT || c.LT):
		err = engine.Error("ERR NX and XX, GT or LT options at the same time are not compatible")
	case c.GT && c.LT:
		err = engine.Error("ERR GT and LT options at the same time are not compatible")
	}
	return c, err
}

func timeToLive(c *engine.Ctx, unit args.TimeUnit) error {
	switch o := c.Inspect(c.Arg(1)); {
	case o == nil:
		return c.Reply.Int(-2)
	case o.Deadline() == object.NoDeadline:
		return c.Reply.Int(-1)
	default:
		return c.Reply.Int64(unit.Amount(c, o.Deadline()))
	}
}
