package zsets

import (
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func addCommands() []engine.Command {
	const flags = spec.Write | spec.DenyOOM | spec.Fast
	return []engine.Command{{
		Name: "zadd", Syntax: "key [NX | XX] [GT | LT] [CH] [INCR] score:double member [score:double member ...]", Since: "1.2.0",
		Summary: "Puts members in a sorted set, or gives them new scores.",
		Arity:   -4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Update), Member: 3,
		Run: func(c *engine.Ctx) error { return add(c, zset.Options{}) },
	}, {
		Name: "zincrby", Syntax: "key increment:double member", Since: "1.2.0",
		Summary: "Adds to a member's score, which starts at zero.",
		Arity:   4, Flags: flags, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update), Member: 3,
		Run: func(c *engine.Ctx) error { return add(c, zset.Options{Increment: true}) },
	}}
}

// An addition is the arguments of ZADD.
type addition struct {
	zset.Options
	countUpdates bool
	pairs        args.Options // score, member, score, member …
}

func (a *addition) takeFlag() bool {
	switch {
	case a.pairs.Flag("nx"):
		a.OnlyNew = true
	case a.pairs.Flag("xx"):
		a.OnlyExisting = true
	case a.pairs.Flag("gt"):
		a.OnlyGreater = true
	case a.pairs.Flag("lt"):
		a.OnlyLess = true
	case a.pairs.Flag("ch"):
		a.countUpdates = true
	case a.pairs.Flag("incr"):
		a.Increment = true
	default:
		return false
	}
	return true
}

// parse reads the flags, and appends the scores.
func (a *addition) parse(scores []float64) ([]float64, error) {
	for more := true; more; {
		more = a.takeFlag()
	}
	switch {
	case len(a.pairs) == 0 || len(a.pairs)%2 != 0:
		return nil, args.ErrSyntax
	case a.OnlyNew && a.OnlyExisting:
		return nil, engine.Error("ERR XX and NX options at the same time are not compatible")
	case a.OnlyNew && (a.OnlyGreater || a.OnlyLess), a.OnlyGreater && a.OnlyLess:
		return nil, engine.Error("ERR GT, LT, and/or NX options at the same time are not compatible")
	case a.Increment && len(a.pairs) > 2:
		return nil, engine.Error("ERR INCR option supports a single increment-element pair")
	}
	for i := 0; i < len(a.pairs); i += 2 {
		score, err := args.Double(a.pairs[i])
		if err != nil {
			return nil, err
		}
		scores = append(scores, score)
	}
	return scores, nil
}

func add(c *engine.Ctx, options zset.Options) error {
	a := addition{Options: options, pairs: c.Args(2)}
	var room [16]float64
	scores, err := a.parse(room[:0])
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	z, limits := zset.Of(key.OrCreate()), Limits(c)
	if a.Increment {
		score, outcome := z.Add(a.pairs[1], scores[0], a.Options, limits)
		return replyToIncrement(c, key, score, outcome)
	}

	z.Expect(len(scores), limits)
	count, changed := 0, 0
	for i, score := range scores {
		_, outcome := z.Add(a.pairs[2*i+1], score, a.Options, limits)
		if outcome.Changed() {
			changed++
		}
		if outcome == zset.Added || outcome == zset.Updated && a.countUpdates {
			count++
		}
	}
	if changed > 0 {
		key.CommitMany("zadd", changed)
	}
	return c.Reply.Int(count)
}

func replyToIncrement(c *engine.Ctx, key *engine.Key, score float64, outcome zset.Outcome) error {
	switch {
	case outcome == zset.NotANumber:
		return engine.Error("ERR resulting score is not a number (NaN)")
	case outcome == zset.Skipped:
		return c.Reply.Null()
	case outcome.Changed():
		key.Commit("zincr")
	}
	return c.Reply.Double(score)
}
