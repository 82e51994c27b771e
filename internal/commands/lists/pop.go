package lists

import (
	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func popCommands() []engine.Command {
	const multiSyntax = "numkeys key [key ...] <LEFT | RIGHT> [COUNT count]"
	return []engine.Command{{
		Name: "lpop", Syntax: "key [count]", Since: "1.0.0",
		Summary: "Takes elements off the head of a list.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, poppedFrom),
		Run: func(c *engine.Ctx) error { return pop(c, list.Left) },
	}, {
		Name: "rpop", Syntax: "key [count]", Since: "1.0.0",
		Summary: "Takes elements off the tail of a list.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, poppedFrom),
		Run: func(c *engine.Ctx) error { return pop(c, list.Right) },
	}, {
		Name: "blpop", Syntax: "key [key ...] timeout", Since: "2.0.0",
		Summary: "Takes the head off the first of some lists that has one, waiting if none has.",
		Arity:   -3, Flags: spec.Write | spec.Blocking, Keys: spec.KeyRange(1, -2, 1, poppedFrom),
		Run: func(c *engine.Ctx) error { return blockingPop(c, list.Left) },
	}, {
		Name: "brpop", Syntax: "key [key ...] timeout", Since: "2.0.0",
		Summary: "Takes the tail off the first of some lists that has one, waiting if none has.",
		Arity:   -3, Flags: spec.Write | spec.Blocking, Keys: spec.KeyRange(1, -2, 1, poppedFrom),
		Run: func(c *engine.Ctx) error { return blockingPop(c, list.Right) },
	}, {
		Name: "lmpop", Syntax: multiSyntax, Since: "7.0.0",
		Summary: "Takes elements off one end of the first of some lists that has any.",
		Arity:   -4, Flags: spec.Write, Keys: spec.CountedKeys(1, poppedFrom),
		Run: multiPop,
	}, {
		Name: "blmpop", Syntax: "timeout " + multiSyntax, Since: "7.0.0",
		Summary: "Takes elements off one end of the first of some lists that has any, waiting if none has.",
		Arity:   -5, Flags: spec.Write | spec.Blocking, Keys: spec.CountedKeys(2, poppedFrom),
		Run: multiPop,
	}}
}

func pop(c *engine.Ctx, end list.End) error {
	if c.Argc() > 2 {
		return popCounted(c, end)
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return c.Reply.Null()
	}
	return takeOne(c, key, end)
}

func popCounted(c *engine.Ctx, end list.End) error {
	if c.Argc() > 3 {
		return c.Command.ArityError()
	}
	count, err := args.AtLeast(c.Arg(2), 0, args.ErrNotPositive)
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	switch {
	case err != nil:
		return err
	case !key.Exists():
		return c.Reply.NullArray()
	case count == 0:
		return c.Reply.Array(0)
	}
	return takeMany(c, key, end, int(count))
}

func blockingPop(c *engine.Ctx, end list.End) error {
	request, err := collection.ParseBlockingPop(c)
	if err != nil {
		return err
	}
	return request.Run(c, object.TypeList, func(key *engine.Key) error {
		c.Reply.Array(2)
		c.Reply.Bulk(key.Name())
		request.Log(c, string(popEvent(end)), key)
		return takeOne(c, key, end)
	})
}

func multiPop(c *engine.Ctx) error {
	request, err := collection.ParseMultiPop(c, "left", "right")
	if err != nil {
		return err
	}
	end := list.Left
	if request.Second {
		end = list.Right
	}
	return request.Run(c, object.TypeList, func(key *engine.Key) error {
		c.Reply.Array(2)
		c.Reply.Bulk(key.Name())
		request.Log(c, string(popEvent(end)), key)
		return takeMany(c, key, end, request.Count)
	})
}

// takeOne replies with the element at an end, and removes it.
func takeOne(c *engine.Ctx, key *engine.Key, end list.End) error {
	c.Reply.Bulk(list.Of(key.Value()).Peek(end))
	drop(c, key, end, 1)
	return nil
}

// takeMany replies with an array of up to n elements from an end, and removes them.
func takeMany(c *engine.Ctx, key *engine.Key, end list.End, n int) error {
	l := list.Of(key.Value())
	n = min(n, l.Len())
	replyWithElements(c, l, end, 0, n)
	drop(c, key, end, n)
	return nil
}

func drop(c *engine.Ctx, key *engine.Key, end list.End, n int) {
	list.Of(key.Value()).Drop(end, n, Limits(c))
	key.CommitMany(popEvent(end), n)
}
