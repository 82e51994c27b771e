package monitoring

import (
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
)

func slowLogCommand() engine.Command {
	const since = "2.2.12"
	return engine.Command{
		Name: "slowlog", Since: since, Summary: "Shows the commands that took longer than slowlog-log-slower-than.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "get", Syntax: "[count:int]", Since: since,
			Summary: "Gives the newest entries: 10 unless told, or all with -1. Each has an ID, the time, the microseconds taken, " +
				"the arguments, and the client's address and name.",
			Arity: -2, Flags: operator, Tips: "request_policy:all_nodes nondeterministic_output",
			Run: slowLogGet,
		}, {
			Name: "len", Since: since,
			Summary: "Counts the entries.",
			Arity:   2, Flags: operator, Tips: "request_policy:all_nodes response_policy:agg_sum nondeterministic_output",
			Run: func(c *engine.Ctx) error { return c.Reply.Int(len(c.Engine.SlowLog.Entries())) },
		}, {
			Name: "reset", Since: since,
			Summary: "Drops every entry.",
			Arity:   2, Flags: operator, Tips: "request_policy:all_nodes response_policy:all_succeeded",
			Run: slowLogReset,
		}, help.Subcommand("6.2.0")},
	}
}

func slowLogGet(c *engine.Ctx) (err error) {
	count := int64(10)
	if c.Argc() > 3 {
		return help.Misuse(c)
	} else if c.Argc() == 3 {
		if count, err = args.AtLeast(c.Arg(2), -1, engine.Error("ERR count should be greater than or equal to -1")); err != nil {
			return err
		}
	}
	entries := c.Engine.SlowLog.Entries()
	if count >= 0 {
		entries = entries[max(int64(len(entries))-count, 0):]
	}

	r := c.Reply
	r.Array(len(entries))
	for _, entry := range slices.Backward(entries) {
		r.Array(6)
		r.Int64(entry.ID)
		r.Int64(entry.At.Unix())
		r.Int64(entry.Took.Microseconds())
		r.Array(len(entry.Args))
		for _, arg := range entry.Args {
			r.BulkString(arg)
		}
		r.BulkString(entry.Address)
		r.BulkString(entry.ClientName)
	}
	return nil
}

func slowLogReset(c *engine.Ctx) error {
	c.Engine.SlowLog.Trim(0)
	return c.Reply.OK()
}
