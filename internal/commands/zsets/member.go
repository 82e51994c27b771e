package zsets

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func memberCommands() []engine.Command {
	const flags = spec.ReadOnly | spec.Fast
	return []engine.Command{{
		Name: "zcard", Syntax: "key", Since: "1.2.0",
		Summary: "Counts the members of a sorted set.",
		Arity:   2, Flags: flags, Keys: spec.Key(1, spec.RO),
		Run: collection.Len(object.TypeZSet),
	}, {
		Name: "zscore", Syntax: "key member", Since: "1.2.0",
		Summary: "Gives a member's score.",
		Arity:   3, Flags: flags, Keys: readsKey(), Member: 2,
		Run: writeScores,
	}, {
		Name: "zmscore", Syntax: "key member [member ...]", Since: "6.2.0",
		Summary: "Gives the scores of several members.",
		Arity:   -3, Flags: flags, Keys: readsKey(), Member: 2,
		Run: func(c *engine.Ctx) error {
			c.Reply.Array(c.Argc() - 2)
			return writeScores(c)
		},
	}, {
		Name: "zrank", Syntax: "key member [WITHSCORE]", Since: "2.0.0",
		Summary: "Gives a member's place, where the lowest score has place 0.",
		Arity:   -3, Flags: flags, Keys: readsKey(), Member: 2,
		Run: func(c *engine.Ctx) error { return rank(c, false) },
	}, {
		Name: "zrevrank", Syntax: "key member [WITHSCORE]", Since: "2.0.0",
		Summary: "Gives a member's place, where the highest score has place 0.",
		Arity:   -3, Flags: flags, Keys: readsKey(), Member: 2,
		Run: func(c *engine.Ctx) error { return rank(c, true) },
	}}
}

func writeScores(c *engine.Ctx) error {
	z, exists, err := read(c, c.Arg(1))
	if err != nil {
		return err
	}
	for _, member := range c.Args(2) {
		if !exists {
			c.Reply.Null()
		} else if score, found := z.Score(member); found {
			c.Reply.Double(score)
		} else {
			c.Reply.Null()
		}
	}
	return nil
}

func rank(c *engine.Ctx, reverse bool) error {
	withScore := c.Argc() == 4
	if c.Argc() > 4 {
		return c.Command.ArityError()
	}
	if withScore && !engine.Is(c.Arg(3), "withscore") {
		return args.ErrSyntax
	}
	z, found, err := read(c, c.Arg(1))
	if err != nil {
		return err
	}
	var place int
	var score float64
	if found {
		place, score, found = z.Rank(c.Arg(2))
	}
	switch {
	case !found && withScore:
		return c.Reply.NullArray()
	case !found:
		return c.Reply.Null()
	case reverse:
		place = z.Len() - 1 - place
	}
	if !withScore {
		return c.Reply.Int(place)
	}
	c.Reply.Array(2)
	c.Reply.Int(place)
	return c.Reply.Double(score)
}
