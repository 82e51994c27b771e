package keys

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func existenceCommands() []engine.Command {
	const tips = "request_policy:multi_shard response_policy:agg_sum"
	del := countKeys(func(c *engine.Ctx, name []byte) bool { return c.Write(name).Delete("del") })
	return []engine.Command{{
		Name: "del", Syntax: "key [key ...]", Since: "1.0.0",
		Summary: "Deletes keys, and counts those that existed.",
		Arity:   -2, Flags: spec.Write, Keys: spec.KeyRange(1, -1, 1, spec.RM|spec.Delete), Tips: tips,
		Run: del,
	}, {
		Name: "unlink", Syntax: "key [key ...]", Since: "4.0.0",
		Summary: "Is the same as DEL.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.KeyRange(1, -1, 1, spec.RM|spec.Delete), Tips: tips,
		Run: del,
	}, {
		Name: "exists", Syntax: "key [key ...]", Since: "1.0.0",
		Summary: "Counts how many of the keys exist.",
		Arity:   -2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.KeyRange(1, -1, 1, spec.RO), Tips: tips,
		Run: countKeys(func(c *engine.Ctx, name []byte) bool { return c.Inspect(name) != nil }),
	}, {
		Name: "touch", Syntax: "key [key ...]", Since: "3.2.1",
		Summary: "Marks keys as just used, and counts those that exist.",
		Arity:   -2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.KeyRange(1, -1, 1, spec.RO), Tips: tips,
		Run: countKeys(func(c *engine.Ctx, name []byte) bool { return c.Read(name) != nil }),
	}, {
		Name: "type", Syntax: "key", Since: "1.0.0",
		Summary: "Names the type of a key's value.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO),
		Run: typeOf,
	}}
}

// countKeys makes a handler that does something to each key, and counts those that it found.
func countKeys(found func(c *engine.Ctx, name []byte) bool) engine.Handler {
	return func(c *engine.Ctx) error {
		count := 0
		for _, name := range c.Args(1) {
			if found(c, name) {
				count++
			}
			c.CloseKeys()
		}
		return c.Reply.Int(count)
	}
}

func typeOf(c *engine.Ctx) error {
	o := c.Inspect(c.Arg(1))
	if o == nil {
		return c.Reply.Status("none")
	}
	return c.Reply.Status(o.Type().String())
}
