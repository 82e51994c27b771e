package keys

import (
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const (
	switchingNote = " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

	errNoFrequency = engine.Error("ERR An LFU maxmemory policy is not selected, access frequency not tracked." + switchingNote)
	errIdleInLFU   = engine.Error("ERR An LFU maxmemory policy is selected, idle time not tracked." + switchingNote)
	errIdleInFIFO  = engine.Error("ERR A FIFO maxmemory policy is selected, idle time not tracked.")
)

func objectCommands() []engine.Command {
	subcommand := func(name, since, summary string, reply func(*engine.Ctx, *object.Object) error) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key", Since: since, Summary: summary,
			Arity: 3, Flags: spec.ReadOnly, Keys: spec.Key(2, spec.RO), Tips: "nondeterministic_output",
			Run: func(c *engine.Ctx) error {
				o := c.InspectQuietly(c.Arg(2))
				if o == nil {
					return c.Reply.Null()
				}
				return reply(c, o)
			},
		}
	}
	return []engine.Command{{
		Name: "object", Since: "2.2.3", Summary: "Looks at how a key is stored.", Arity: -2,
		Subcommands: []engine.Command{
			subcommand("encoding", "2.2.3", "Names the layout of a key's value.",
				func(c *engine.Ctx, o *object.Object) error { return c.Reply.BulkString(o.Encoding()) }),
			subcommand("idletime", "2.2.3", "Gives the seconds since a key was last used.", idleTime),
			subcommand("freq", "4.0.0", "Gives a key's usage counter, which only an LFU eviction policy keeps.", frequency),
			subcommand("refcount", "2.2.3", "Gives 1, as no value is shared between keys.",
				func(c *engine.Ctx, _ *object.Object) error { return c.Reply.Int(1) }),
			help.Subcommand("6.2.0"),
		},
	}}
}

func idleTime(c *engine.Ctx, o *object.Object) error {
	switch c.Engine.Meter().Measure() {
	case object.Frequency:
		return errIdleInLFU
	case object.Place:
		return errIdleInFIFO
	default:
		return c.Reply.Int(c.IdleSeconds(o))
	}
}

func frequency(c *engine.Ctx, o *object.Object) error {
	meter := c.Engine.Meter()
	if meter.Measure() != object.Frequency {
		return errNoFrequency
	}
	count, _ := meter.Frequency(o)
	return c.Reply.Int(count)
}
