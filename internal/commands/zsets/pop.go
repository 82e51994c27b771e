package zsets

import (
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func popCommands() []engine.Command {
	const (
		takes = spec.RW | spec.Access | spec.Delete
		multi = "numkeys:int key [key ...] <MIN | MAX> [COUNT count:int]"
	)
	return []engine.Command{{
		Name: "zpopmin", Syntax: "key [count:int]", Since: "5.0.0",
		Summary: "Takes out and gives the members with the lowest scores.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, takes),
		Run: lowest.pop,
	}, {
		Name: "zpopmax", Syntax: "key [count:int]", Since: "5.0.0",
		Summary: "Takes out and gives the members with the highest scores.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, takes),
		Run: highest.pop,
	}, {
		Name: "bzpopmin", Syntax: "key [key ...] timeout:double", Since: "5.0.0",
		Summary: "Takes the lowest member of the first sorted set that has one, waiting if none has.",
		Arity:   -3, Flags: spec.Write | spec.Blocking | spec.Fast, Keys: spec.KeyRange(1, -2, 1, takes),
		Run: lowest.popOrWait,
	}, {
		Name: "bzpopmax", Syntax: "key [key ...] timeout:double", Since: "5.0.0",
		Summary: "Takes the highest member of the first sorted set that has one, waiting if none has.",
		Arity:   -3, Flags: spec.Write | spec.Blocking | spec.Fast, Keys: spec.KeyRange(1, -2, 1, takes),
		Run: highest.popOrWait,
	}, {
		Name: "zmpop", Syntax: multi, Since: "7.0.0",
		Summary: "Takes members from one end of the first sorted set that has any.",
		Arity:   -4, Flags: spec.Write, Keys: spec.CountedKeys(1, takes),
		Run: multiPop,
	}, {
		Name: "bzmpop", Syntax: "timeout:double " + multi, Since: "7.0.0",
		Summary: "Takes members from one end of the first sorted set that has any, waiting if none has.",
		Arity:   -5, Flags: spec.Write | spec.Blocking, Keys: spec.CountedKeys(2, takes),
		Run: multiPop,
	}}
}

// An end is where members are taken from.
type end bool

const (
	lowest  end = false
	highest end = true
)

// span returns the ranks of up to count members at this end.
func (e end) span(key *engine.Key, count int) zset.Span {
	return zset.Span{To: zset.Of(key.Value()).Len()}.Page(0, count, e == highest)
}

// take writes the members of a span from this end on, and removes them.
func (e end) take(c *engine.Ctx, key *engine.Key, span zset.Span, s shape) error {
	for member, score := range zset.Of(key.Value()).Range(span, e == highest) {
		s.write(c.Reply, member, score)
	}
	removeSpan(key, span, engine.Event(e.command()))
	return nil
}

// command names the plain command that pops from this end.
func (e end) command() string {
	if e == highest {
		return "zpopmax"
	}
	return "zpopmin"
}

func (e end) pop(c *engine.Ctx) (err error) {
	count, s := int64(1), flat
	if c.Argc() > 3 {
		return args.ErrSyntax
	}
	if c.Argc() == 3 {
		if count, err = args.AtLeast(c.Arg(2), 0, args.ErrNotPositive); err != nil {
			return err
		}
		s = shapeFor(c.Reply, true)
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return c.Reply.Array(0)
	}
	span := e.span(key, int(count))
	s.begin(c.Reply, span.Len())
	return e.take(c, key, span, s)
}

func (e end) popOrWait(c *engine.Ctx) error {
	request, err := collection.ParseBlockingPop(c)
	if err != nil {
		return err
	}
	return request.Run(c, object.TypeZSet, func(key *engine.Key) error {
		c.Reply.Array(3)
		c.Reply.Bulk(key.Name())
		request.Log(c, e.command(), key)
		return e.take(c, key, e.span(key, 1), flat)
	})
}

func multiPop(c *engine.Ctx) error {
	request, err := collection.ParseMultiPop(c, "min", "max")
	if err != nil {
		return err
	}
	return request.Run(c, object.TypeZSet, func(key *engine.Key) error {
		e := end(request.Second)
		span := e.span(key, request.Count)
		c.Reply.Array(2)
		c.Reply.Bulk(key.Name())
		nested.begin(c.Reply, span.Len())
		request.Log(c, e.command(), key)
		return e.take(c, key, span, nested)
	})
}
