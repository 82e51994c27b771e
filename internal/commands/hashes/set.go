package hashes

import (
	"strconv"

	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
)

func setCommands() []engine.Command {
	const flags = spec.Write | spec.DenyOOM | spec.Fast
	const pairs = "key field value [field value ...]"
	return []engine.Command{{
		Name: "hset", Syntax: pairs, Since: "2.0.0",
		Summary: "Stores fields in a hash, with no expiry, and counts those that are new.",
		Arity:   -4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Update), Member: 2,
		Run: hSet,
	}, {
		Name: "hmset", Syntax: pairs, Since: "2.0.0",
		Summary: "An older HSET, which replies OK.",
		Arity:   -4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Update), Member: 2,
		Run: hMSet,
	}, {
		Name: "hsetnx", Syntax: "key field value", Since: "2.0.0",
		Summary: "Stores a field unless the hash has it already.",
		Arity:   4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Insert), Member: 2,
		Run: hSetNX,
	}, {
		Name: "hincrby", Syntax: "key field increment:int", Since: "2.0.0",
		Summary: "Adds a whole number to a field, which starts at zero and keeps its expiry.",
		Arity:   4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update), Member: 2,
		Run: hIncrBy,
	}, {
		Name: "hincrbyfloat", Syntax: "key field increment:double", Since: "2.6.0",
		Summary: "Adds a number that may have a fraction to a field.",
		Arity:   4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update), Member: 2,
		Run: hIncrByFloat,
	}, {
		Name: "hdel", Syntax: "key field [field ...]", Since: "2.0.0",
		Summary: "Takes fields out of a hash. The key goes with the last one.",
		Arity:   -3, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Delete), Member: 2,
		Run: hDel,
	}}
}

func hSet(c *engine.Ctx) error {
	added, err := setPairs(c)
	if err != nil {
		return err
	}
	return c.Reply.Int(added)
}

func hMSet(c *engine.Ctx) error {
	if _, err := setPairs(c); err != nil {
		return err
	}
	return c.Reply.OK()
}

func setPairs(c *engine.Ctx) (added int, err error) {
	pairs := c.Args(2)
	if len(pairs)%2 != 0 {
		return 0, c.Command.ArityError()
	}
	e, err := edit(c, pairs, fieldsAndValues)
	if err != nil {
		return 0, err
	}
	added = e.set(pairs, hash.Never)
	e.CommitMany("hset", len(pairs)/2)
	return added, nil
}

func hSetNX(c *engine.Ctx) error {
	e, err := edit(c, c.Args(2), fieldsAndValues)
	if err != nil {
		return err
	}
	if _, found := e.reader().deadline(c.Arg(2)); found {
		return c.Reply.Flag(false)
	}
	e.set(c.Args(2), hash.Never)
	e.Commit("hset")
	return c.Reply.Flag(true)
}

// openCounter opens the field that HINCRBY or HINCRBYFLOAT adds to, and returns its text.
func openCounter(c *engine.Ctx) (e editor, text []byte, found bool, err error) {
	if e, err = edit(c, c.Args(2), fieldsAndValues); err == nil {
		text, found = e.reader().get(c.Arg(2))
	}
	return e, text, found, err
}

func hIncrBy(c *engine.Ctx) error {
	by, err := args.Int(c.Arg(3))
	if err != nil {
		return err
	}
	e, text, found, err := openCounter(c)
	if err != nil {
		return err
	}
	old, ok := number.ParseInt(text)
	if found && !ok {
		return engine.Error("ERR hash value is not an integer")
	}
	sum, err := args.Add(old, by)
	if err != nil {
		return err
	}
	var room datatypes.Digits
	e.set([][]byte{c.Arg(2), strconv.AppendInt(room[:0], sum, 10)}, hash.Keep)
	e.Commit("hincrby")
	return c.Reply.Int64(sum)
}

func hIncrByFloat(c *engine.Ctx) error {
	by, ok := number.ParseExtended(c.Arg(3))
	if !ok {
		return args.ErrNotFloat
	}
	var old number.Extended
	if _, finite := old.Add(by); !finite {
		return engine.Error("ERR value is NaN or Infinity")
	}
	e, text, found, err := openCounter(c)
	if err != nil {
		return err
	}
	if found {
		if old, ok = number.ParseExtended(text); !ok {
			return engine.Error("ERR hash value is not a float")
		}
	}
	sum, finite := old.Add(by)
	if !finite {
		return args.ErrNotFinite
	}
	var room [48]byte
	result := sum.Append(room[:0])
	e.set([][]byte{c.Arg(2), result}, hash.Keep)
	e.Commit("hincrbyfloat")
	if c.Logging() { // Another machine might round the sum differently.
		e.logFields("HSET").Args(c.Arg(2)).Copy(result)
		e.logKeptDeadlines(c.Args(2))
	}
	return c.Reply.Bulk(result)
}

func hDel(c *engine.Ctx) error {
	e, err := edit(c, c.Args(2), fieldsAlone)
	if err != nil {
		return err
	}
	removed := 0
	for _, field := range c.Args(2) {
		if e.delete(field) {
			removed++
		}
	}
	e.commitIfAny(removed, "hdel")
	return c.Reply.Int(removed)
}
