package zsets

import (
	"miniredisd/datatypes/zset"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func removeCommands() []engine.Command {
	key := spec.Key(1, spec.RW|spec.Delete)
	return []engine.Command{{
		Name: "zrem", Syntax: "key member [member ...]", Since: "1.2.0",
		Summary: "Takes members out of a sorted set.",
		Arity:   -3, Flags: spec.Write | spec.Fast, Keys: key, Member: 2,
		Run: zRem,
	}, {
		Name: "zremrangebyrank", Syntax: "key start:int stop:int", Since: "2.0.0",
		Summary: "Takes out the members between two places.",
		Arity:   4, Flags: spec.Write, Keys: key,
		Run: func(c *engine.Ctx) error { return removeRange(c, byRank, "zremrangebyrank") },
	}, {
		Name: "zremrangebyscore", Syntax: "key min:double max:double", Since: "1.2.0",
		Summary: "Takes out the members between two scores.",
		Arity:   4, Flags: spec.Write, Keys: key,
		Run: func(c *engine.Ctx) error { return removeRange(c, byScore, "zremrangebyscore") },
	}, {
		Name: "zremrangebylex", Syntax: "key min max", Since: "2.8.9",
		Summary: "Takes out the members between two names, where all have one score.",
		Arity:   4, Flags: spec.Write, Keys: key,
		Run: func(c *engine.Ctx) error { return removeRange(c, byLex, "zremrangebylex") },
	}}
}

func zRem(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	removed := 0
	for _, member := range c.Args(2) {
		if key.Exists() && zset.Of(key.Value()).Remove(member) {
			removed++
		}
	}
	if removed > 0 {
		key.CommitMany("zrem", removed)
	}
	return c.Reply.Int(removed)
}

func removeRange(c *engine.Ctx, by measure, event engine.Event) error {
	var b bounds
	if err := b.parse(by, c.Arg(2), c.Arg(3)); err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return c.Reply.Int(0)
	}
	span := b.in(zset.Of(key.Value()), false)
	removeSpan(key, span, event)
	return c.Reply.Int(span.Len())
}

// removeSpan removes some members and commits. If they are all there are it deletes the key,
// which frees a large set in slices.
func removeSpan(key *engine.Key, span zset.Span, event engine.Event) {
	switch z := zset.Of(key.Value()); span.Len() {
	case 0:
	case z.Len():
		key.CommitMany(event, span.Len()-1) // The deletion counts for the last.
		key.Delete("del")
	default:
		z.RemoveRange(span)
		key.CommitMany(event, span.Len())
	}
}
