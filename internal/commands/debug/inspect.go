package debug

import (
	"fmt"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

func inspections() []action {
	return []action{{
		Name: "object", Syntax: "key", Arity: 3,
		Summary: "Describes a key's entry, even if it has expired.",
		Run:     describe,
	}, {
		Name: "digest", Arity: 2,
		Summary: "Sums up all the data, for comparing with another copy of it.",
		Run:     digestAll,
	}, {
		Name: "digest-value", Syntax: "[key [key ...]]", Arity: -2,
		Summary: "Sums up the value of each key.",
		Run:     digestValues,
	}, {
		Name: "protocol", Syntax: "type", Arity: 3,
		Summary: "Replies with a sample of a type of reply, for testing clients.",
		Run:     sampleReply,
	}}
}

func describe(c *engine.Ctx) error {
	o := c.Stored(c.Arg(2))
	if o == nil {
		return args.ErrNoSuchKey
	}
	return c.Reply.Status(fmt.Sprintf("Value at:%#x refcount:1 encoding:%s allocated:%d lru:%d lru_seconds_idle:%d",
		o.Ref(), o.Encoding(), o.Footprint(), o.Access(), c.IdleSeconds(o)))
}
