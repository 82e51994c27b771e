package lists

import (
	"cmp"
	"math"

	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func editCommands() []engine.Command {
	return []engine.Command{{
		Name: "lset", Syntax: "key index element", Since: "1.0.0",
		Summary: "Replaces the element at an index of a list.",
		Arity:   4, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, spec.RW|spec.Update),
		Run: lset,
	}, {
		Name: "linsert", Syntax: "key <BEFORE | AFTER> pivot element", Since: "2.2.0",
		Summary: "Adds an element to a list, next to the first copy of another.",
		Arity:   5, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, pushedTo),
		Run: linsert,
	}, {
		Name: "lrem", Syntax: "key count element", Since: "1.0.0",
		Summary: "Removes copies of an element from a list: the first few, the last few if count is negative, or all if it is 0.",
		Arity:   4, Flags: spec.Write, Keys: spec.Key(1, spec.RW|spec.Delete),
		Run: lrem,
	}, {
		Name: "ltrim", Syntax: "key start stop", Since: "1.0.0",
		Summary: "Keeps only the elements of a list from one index to another.",
		Arity:   4, Flags: spec.Write, Keys: spec.Key(1, spec.RW|spec.Delete),
		Run: ltrim,
	}}
}

func lset(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return args.ErrNoSuchKey
	}
	l := list.Of(key.Value())
	index, inRange, err := parseIndex(c.Arg(2), l)
	if err != nil {
		return err
	}
	if !inRange {
		return engine.Error("ERR index out of range")
	}
	l.Set(index, c.Arg(3), Limits(c))
	key.Commit("lset")
	return c.Reply.OK()
}

func linsert(c *engine.Ctx) error {
	offset := 0
	if engine.Is(c.Arg(2), "after") {
		offset = 1
	} else if !engine.Is(c.Arg(2), "before") {
		return args.ErrSyntax
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return c.Reply.Int(0)
	}
	l := list.Of(key.Value())
	for pivot := range l.Find(c.Arg(3), list.Left, l.Len()) {
		l.Insert(pivot+offset, c.Arg(4), Limits(c))
		key.Commit("linsert")
		return c.Reply.Int(l.Len())
	}
	return c.Reply.Int(-1)
}

func lrem(c *engine.Ctx) error {
	count, err := args.IntBetween(c.Arg(2), -math.MaxInt64, math.MaxInt64)
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	removed := 0
	if key.Exists() {
		from, most := directed(cmp.Or(count, math.MaxInt64))
		removed = list.Of(key.Value()).Remove(c.Arg(3), from, most, Limits(c))
	}
	if removed > 0 {
		key.CommitMany("lrem", removed)
	}
	return c.Reply.Int(removed)
}

func ltrim(c *engine.Ctx) error {
	r, err := args.ParseRange(c.Arg(2), c.Arg(3))
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if key.Exists() {
		l := list.Of(key.Value())
		length := l.Len()
		from, to := r.InSequence(length)
		l.Drop(list.Right, length-to, Limits(c))
		l.Drop(list.Left, from, Limits(c))
		key.CommitMany("ltrim", length-l.Len()) // Redis sends the event even if nothing was removed.
	}
	return c.Reply.OK()
}
