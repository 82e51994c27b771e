package str

import (
	"math"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func counterCommands() []engine.Command {
	const flags = spec.Write | spec.DenyOOM | spec.Fast
	key := spec.Key(1, spec.RW|spec.Access|spec.Update)
	return []engine.Command{{
		Name: "incr", Syntax: "key", Since: "1.0.0",
		Summary: "Adds one to a counter, which starts at zero.",
		Arity:   2, Flags: flags, Keys: key,
		Run: func(c *engine.Ctx) error { return add(c, 1) },
	}, {
		Name: "decr", Syntax: "key", Since: "1.0.0",
		Summary: "Takes one from a counter, which starts at zero.",
		Arity:   2, Flags: flags, Keys: key,
		Run: func(c *engine.Ctx) error { return add(c, -1) },
	}, {
		Name: "incrby", Syntax: "key increment:int", Since: "1.0.0",
		Summary: "Adds a whole number to a counter.",
		Arity:   3, Flags: flags, Keys: key,
		Run: incrBy,
	}, {
		Name: "decrby", Syntax: "key decrement:int", Since: "1.0.0",
		Summary: "Takes a whole number from a counter.",
		Arity:   3, Flags: flags, Keys: key,
		Run: decrBy,
	}, {
		Name: "incrbyfloat", Syntax: "key increment:double", Since: "2.6.0",
		Summary: "Adds a number that may have a fraction to a counter.",
		Arity:   3, Flags: flags, Keys: key,
		Run: incrByFloat,
	}}
}

func incrBy(c *engine.Ctx) error {
	by, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	return add(c, by)
}

func decrBy(c *engine.Ctx) error {
	by, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	if by == math.MinInt64 {
		return engine.Error("ERR decrement would overflow")
	}
	return add(c, -by)
}

func add(c *engine.Ctx, by int64) error {
	key := c.Write(c.Arg(1))
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	var old int64
	if key.Exists() {
		var ok bool
		if old, ok = key.Int(); !ok {
			return args.ErrNotInteger
		}
	}
	sum, err := args.Add(old, by)
	if err != nil {
		return err
	}
	key.UpdateString(object.Int(sum), "incrby")
	return c.Reply.Int64(sum)
}

func incrByFloat(c *engine.Ctx) error {
	key := c.Write(c.Arg(1))
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	old, oldOK := number.Extended{}, true
	if key.Exists() {
		old, oldOK = number.ParseExtended(key.Text())
	}
	by, ok := number.ParseExtended(c.Arg(2))
	if !ok || !oldOK {
		return args.ErrNotFloat
	}
	sum, finite := old.Add(by)
	if !finite {
		return args.ErrNotFinite
	}
	var room [48]byte
	text := sum.Append(room[:0])
	key.UpdateString(object.Text(text), "incrbyfloat")
	key.LogString() // Another machine might round the sum differently.
	return c.Reply.Bulk(text)
}
