package hashes

import (
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func getCommands() []engine.Command {
	const flags = spec.ReadOnly | spec.Fast
	return []engine.Command{{
		Name: "hget", Syntax: "key field", Since: "2.0.0",
		Summary: "Reads one field of a hash.",
		Arity:   3, Flags: flags, Keys: spec.Key(1, spec.RO|spec.Access), Member: 2,
		Run: hGet,
	}, {
		Name: "hmget", Syntax: "key field [field ...]", Since: "2.0.0",
		Summary: "Reads several fields of a hash.",
		Arity:   -3, Flags: flags, Keys: spec.Key(1, spec.RO|spec.Access), Member: 2,
		Run: hMGet,
	}, {
		Name: "hexists", Syntax: "key field", Since: "2.0.0",
		Summary: "Says whether a hash has a field.",
		Arity:   3, Flags: flags, Keys: spec.Key(1, spec.RO), Member: 2,
		Run: hExists,
	}, {
		Name: "hstrlen", Syntax: "key field", Since: "3.2.0",
		Summary: "Counts the bytes in a field's value.",
		Arity:   3, Flags: flags, Keys: spec.Key(1, spec.RO), Member: 2,
		Run: hStrLen,
	}, {
		Name: "hlen", Syntax: "key", Since: "2.0.0",
		Summary: "Counts a hash's fields.",
		Arity:   2, Flags: flags, Keys: spec.Key(1, spec.RO),
		Run: collection.Len(object.TypeHash), // Like Redis's, it counts expired fields that are yet to be removed.
	}}
}

func hGet(c *engine.Ctx) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	return c.Reply.BulkOrNull(r.get(c.Arg(2)))
}

func hMGet(c *engine.Ctx) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	c.Reply.Array(c.Argc() - 2)
	for _, field := range c.Args(2) {
		c.Reply.BulkOrNull(r.get(field))
	}
	return nil
}

func hExists(c *engine.Ctx) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	_, found := r.deadline(c.Arg(2))
	return c.Reply.Flag(found)
}

func hStrLen(c *engine.Ctx) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	value, _ := r.get(c.Arg(2))
	return c.Reply.Int(len(value))
}
