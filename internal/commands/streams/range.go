package streams

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func rangeCommands() []engine.Command {
	key := spec.Key(1, spec.RO|spec.Access)
	return []engine.Command{{
		Name: "xlen", Syntax: "key", Since: "5.0.0",
		Summary: "Counts the entries of a stream.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO),
		Run: collection.Len(object.TypeStream),
	}, {
		Name: "xrange", Syntax: "key start end [COUNT count:int]", Since: "5.0.0",
		Summary: "Gives the entries between two IDs, oldest first.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: key,
		Run: func(c *engine.Ctx) error { return xrange(c, c.Arg(2), c.Arg(3), false) },
	}, {
		Name: "xrevrange", Syntax: "key end start [COUNT count:int]", Since: "5.0.0",
		Summary: "Gives the entries between two IDs, newest first.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: key,
		Run: func(c *engine.Ctx) error { return xrange(c, c.Arg(3), c.Arg(2), true) },
	}}
}

func xrange(c *engine.Ctx, start, end []byte, reverse bool) error {
	from, to, err := parseRange(start, end)
	if err != nil {
		return err
	}
	var limit int64
	for options := args.Options(c.Args(4)); options.More(); {
		if !options.Keyword("count", 1) {
			return args.ErrSyntax
		}
		if limit, err = args.Int(options.Next()); err != nil {
			return err
		}
	}

	s, found, err := readStream(c, c.Arg(1))
	switch {
	case err != nil:
		return err
	case !found:
		return c.Reply.Array(0)
	case limit <= 0 && c.Argc() > 4:
		return c.Reply.NullArray()
	}
	writeEntries(c.Reply, s, span{from, to, reverse}, limit)
	return nil
}
