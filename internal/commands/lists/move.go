package lists

import (
	"bytes"

	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func moveCommands() []engine.Command {
	const syntax = "source destination <LEFT | RIGHT> <LEFT | RIGHT>"
	const flags = spec.Write | spec.DenyOOM
	keys := spec.Key(1, poppedFrom).And(spec.Key(2, pushedTo))
	return []engine.Command{{
		Name: "lmove", Syntax: syntax, Since: "6.2.0",
		Summary: "Moves an element from an end of one list to an end of another.",
		Arity:   5, Flags: flags, Keys: keys,
		Run: func(c *engine.Ctx) error { return withEnds(c, move) },
	}, {
		Name: "blmove", Syntax: syntax + " timeout", Since: "6.2.0",
		Summary: "Moves an element from an end of one list to an end of another, waiting if there is none.",
		Arity:   6, Flags: flags | spec.Blocking, Keys: keys,
		Run: func(c *engine.Ctx) error { return withEnds(c, blockingMove) },
	}, {
		Name: "rpoplpush", Syntax: "source destination", Since: "1.2.0",
		Summary: "Is the older form of LMOVE with RIGHT LEFT.",
		Arity:   3, Flags: flags, Keys: keys,
		Run: func(c *engine.Ctx) error { return move(c, list.Right, list.Left) },
	}, {
		Name: "brpoplpush", Syntax: "source destination timeout", Since: "2.2.0",
		Summary: "Is the older form of BLMOVE with RIGHT LEFT.",
		Arity:   4, Flags: flags | spec.Blocking, Keys: keys,
		Run: func(c *engine.Ctx) error { return blockingMove(c, list.Right, list.Left) },
	}}
}

func withEnds(c *engine.Ctx, run func(c *engine.Ctx, from, to list.End) error) error {
	from, err := parseEnd(c.Arg(3))
	if err != nil {
		return err
	}
	to, err := parseEnd(c.Arg(4))
	if err != nil {
		return err
	}
	return run(c, from, to)
}

func move(c *engine.Ctx, from, to list.End) error { return moveOr(c, from, to, c.Reply.Null) }

func blockingMove(c *engine.Ctx, from, to list.End) error {
	timeout, err := args.Timeout(c, c.Arg(c.Argc()-1))
	if err != nil {
		return err
	}
	if c.Logging() { // The command that does not wait has the same name but for the B, and no timeout.
		c.Log(c.Command.Name[1:]).Args(c.Args(1)[:c.Argc()-2]...)
	}
	return moveOr(c, from, to, func() error {
		return c.Block(engine.Wait{Keys: c.Args(1)[:1], Type: object.TypeList, Timeout: timeout, NoString: true})
	})
}

func moveOr(c *engine.Ctx, from, to list.End, ifNone func() error) error {
	source, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if !source.Exists() {
		return ifNone()
	}
	destination := source
	if !bytes.Equal(c.Arg(1), c.Arg(2)) {
		if destination, err = c.WriteCollection(c.Arg(2), object.TypeList); err != nil {
			return err
		}
	}
	if destination == source {
		return rotate(c, source, from, to)
	}
	list.Of(destination.OrCreate()).Push(to, Limits(c), list.Of(source.Value()).Peek(from))
	destination.CommitPart(pushEvent(to))
	return takeOne(c, source, from)
}

// rotate moves an element within one list.
func rotate(c *engine.Ctx, key *engine.Key, from, to list.End) error {
	l := list.Of(key.Value())
	var room [1024]byte
	text := append(room[:0], l.Peek(from)...)
	l.Drop(from, 1, Limits(c))
	l.Push(to, Limits(c), text)
	key.CommitPart(pushEvent(to))
	key.Commit(popEvent(from))
	return c.Reply.Bulk(text)
}
