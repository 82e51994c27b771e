package lists

import (
	"miniredisd/datatypes/list"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func pushCommands() []engine.Command {
	command := func(name, since, summary string, end list.End, create bool) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key element [element ...]", Since: since, Summary: summary,
			Arity: -3, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, pushedTo),
			Run: func(c *engine.Ctx) error { return push(c, end, create) },
		}
	}
	return []engine.Command{
		command("lpush", "1.0.0", "Adds elements at the head of a list, one after another.", list.Left, true),
		command("rpush", "1.0.0", "Adds elements at the tail of a list.", list.Right, true),
		command("lpushx", "2.2.0", "Adds elements at the head of a list, unless there is no such key.", list.Left, false),
		command("rpushx", "2.2.0", "Adds elements at the tail of a list, unless there is no such key.", list.Right, false),
	}
}

func push(c *engine.Ctx, end list.End, create bool) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if !create && !key.Exists() {
		return c.Reply.Int(0)
	}
	l := list.Of(key.OrCreate())
	l.Push(end, Limits(c), c.Args(2)...)
	key.CommitMany(pushEvent(end), c.Argc()-2)
	return c.Reply.Int(l.Len())
}
