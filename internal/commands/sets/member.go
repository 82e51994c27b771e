package sets

import (
	"bytes"

	"miniredisd/datatypes/set"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func memberCommands() []engine.Command {
	return []engine.Command{{
		Name: "sadd", Syntax: "key member [member ...]", Since: "1.0.0",
		Summary: "Puts members in a set, and counts those that are new.",
		Arity:   -3, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Insert), Member: 2,
		Run: sAdd,
	}, {
		Name: "srem", Syntax: "key member [member ...]", Since: "1.0.0",
		Summary: "Takes members out of a set, and counts those that were in it.",
		Arity:   -3, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Delete), Member: 2,
		Run: sRem,
	}, {
		Name: "smove", Syntax: "source destination member", Since: "1.0.0",
		Summary: "Takes a member out of one set and puts it in another.",
		Arity:   4, Flags: spec.Write | spec.Fast, Member: 3,
		Keys: spec.Key(1, spec.RW|spec.Access|spec.Delete).And(spec.Key(2, spec.RW|spec.Insert)),
		Run:  sMove,
	}, {
		Name: "sismember", Syntax: "key member", Since: "1.0.0",
		Summary: "Tells whether a string is in a set.",
		Arity:   3, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO), Member: 2,
		Run: sIsMember,
	}, {
		Name: "smismember", Syntax: "key member [member ...]", Since: "6.2.0",
		Summary: "Tells for each of several strings whether it is in a set.",
		Arity:   -3, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO|spec.Access), Member: 2,
		Run: sMIsMember,
	}}
}

func sAdd(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeSet)
	if err != nil {
		return err
	}
	return c.Reply.Int(add(c, key, c.Args(2)))
}

func sRem(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeSet)
	if err != nil {
		return err
	}
	return c.Reply.Int(remove(key, c.Args(2)))
}

func sMove(c *engine.Ctx) error {
	source := c.Write(c.Arg(1))
	destination, destinationErr := c.WriteCollection(c.Arg(2), object.TypeSet)
	switch {
	case !source.Exists():
		return c.Reply.Int(0)
	case source.Type() != object.TypeSet || destinationErr != nil:
		return engine.ErrWrongType
	case bytes.Equal(c.Arg(1), c.Arg(2)):
		return c.Reply.Flag(set.Of(source.Value()).Contains(c.Arg(3)))
	case remove(source, c.Args(3)) == 0:
		return c.Reply.Int(0)
	}
	add(c, destination, c.Args(3))
	return c.Reply.Int(1)
}

func add(c *engine.Ctx, key *engine.Key, members [][]byte) (added int) {
	if added = set.Of(key.OrCreate()).AddAll(members, limits(c)); added > 0 {
		key.CommitMany("sadd", added)
	}
	return added
}

func remove(key *engine.Key, members [][]byte) (removed int) {
	if !key.Exists() {
		return 0
	}
	for _, member := range members {
		if set.Of(key.Value()).Remove(member) {
			removed++
		}
	}
	if removed > 0 {
		key.CommitMany("srem", removed)
	}
	return removed
}

func sIsMember(c *engine.Ctx) error {
	v, err := c.ReadCollection(c.Arg(1), object.TypeSet)
	if err != nil {
		return err
	}
	return c.Reply.Flag(v != nil && set.Of(v).Contains(c.Arg(2)))
}

func sMIsMember(c *engine.Ctx) error {
	v, err := c.ReadCollection(c.Arg(1), object.TypeSet)
	if err != nil {
		return err
	}
	c.Reply.Array(c.Argc() - 2)
	for _, member := range c.Args(2) {
		c.Reply.Flag(v != nil && set.Of(v).Contains(member))
	}
	return nil
}
