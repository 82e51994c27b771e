package zsets

import (
	"math"

	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func rangeCommands() []engine.Command {
	const limit = "[LIMIT offset:int count:int]"
	// The older commands are ZRANGE with its measure and direction fixed.
	fixed := func(by measure, reverse bool) engine.Handler {
		return func(c *engine.Ctx) error { return list(c, &query{by: by, reverse: reverse, fixed: true}) }
	}
	return []engine.Command{{
		Name: "zrange", Syntax: "key start stop [BYSCORE | BYLEX] [REV] " + limit + " [WITHSCORES]", Since: "1.2.0",
		Summary: "Lists the members between two places, scores or names.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: func(c *engine.Ctx) error { return list(c, &query{}) },
	}, {
		Name: "zrangestore", Syntax: "dst:key src:key min max [BYSCORE | BYLEX] [REV] " + limit, Since: "6.2.0",
		Summary: "Copies what ZRANGE would list to another key.",
		Arity:   -5, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, spec.OW|spec.Update).And(spec.Key(2, spec.RO|spec.Access)),
		Run: zRangeStore,
	}, {
		Name: "zrevrange", Syntax: "key start:int stop:int [WITHSCORES]", Since: "1.2.0",
		Summary: "Lists the members between two places, highest score first.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: fixed(byRank, true),
	}, {
		Name: "zrangebyscore", Syntax: "key min:double max:double [WITHSCORES] " + limit, Since: "1.0.5",
		Summary: "Lists the members between two scores.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: fixed(byScore, false),
	}, {
		Name: "zrevrangebyscore", Syntax: "key max:double min:double [WITHSCORES] " + limit, Since: "2.2.0",
		Summary: "Lists the members between two scores, highest first.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: fixed(byScore, true),
	}, {
		Name: "zrangebylex", Syntax: "key min max " + limit, Since: "2.8.9",
		Summary: "Lists the members between two names, where all have one score.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: fixed(byLex, false),
	}, {
		Name: "zrevrangebylex", Syntax: "key max min " + limit, Since: "2.8.9",
		Summary: "Lists the members between two names, last first, where all have one score.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: readsKey(),
		Run: fixed(byLex, true),
	}, {
		Name: "zcount", Syntax: "key min:double max:double", Since: "2.0.0",
		Summary: "Counts the members between two scores.",
		Arity:   4, Flags: spec.ReadOnly | spec.Fast, Keys: readsKey(),
		Run: func(c *engine.Ctx) error { return countRange(c, byScore) },
	}, {
		Name: "zlexcount", Syntax: "key min max", Since: "2.8.9",
		Summary: "Counts the members between two names, where all have one score.",
		Arity:   4, Flags: spec.ReadOnly | spec.Fast, Keys: readsKey(),
		Run: func(c *engine.Ctx) error { return countRange(c, byLex) },
	}}
}

// A query is the arguments of ZRANGE and its kin.
type query struct {
	fixed   bool // no option may change the measure or the direction
	storing bool // WITHSCORES is not an option

	by                  measure
	reverse, withScores bool
	offset, count       int64 // a negative count is no limit
	bounds              bounds
}

// parse reads the two bounds and the options after them.
func (q *query) parse(options args.Options) (err error) {
	low, high := options.Next(), options.Next()
	for q.count = -1; options.More() && err == nil; {
		err = q.parseOption(&options)
	}
	switch {
	case err != nil:
		return err
	case q.by == byRank && q.count != -1:
		return engine.Error("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	case q.by == byLex && q.withScores:
		return engine.Error("ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	case q.by == byRank:
		q.offset = 0
	case q.reverse:
		low, high = high, low
	}
	return q.bounds.parse(q.by, low, high)
}

func (q *query) parseOption(options *args.Options) (err error) {
	switch {
	case !q.storing && options.Flag("withscores"):
		q.withScores = true
	case options.Keyword("limit", 2):
		if q.offset, err = args.Int(options.Next()); err == nil {
			q.count, err = args.Int(options.Next())
		}
	case q.fixed:
		return args.ErrSyntax
	case !q.reverse && options.Flag("rev"):
		q.reverse = true
	case q.by == byRank && options.Flag("byscore"):
		q.by = byScore
	case q.by == byRank && options.Flag("bylex"):
		q.by = byLex
	default:
		return args.ErrSyntax
	}
	return err
}

// run carries out a query whose key is an argument, with the rest after it. If the span is empty
// there may be no set.
func (q *query) run(c *engine.Ctx, keyAt int) (z zset.ZSet, span zset.Span, err error) {
	if err := q.parse(c.Args(keyAt + 1)); err != nil {
		return z, span, err
	}
	z, found, err := read(c, c.Arg(keyAt))
	if !found || q.offset < 0 {
		return z, span, err
	}
	if q.count < 0 {
		q.count = math.MaxInt64
	}
	return z, q.bounds.in(z, q.reverse).Page(int(q.offset), int(q.count), q.reverse), nil
}

func list(c *engine.Ctx, q *query) error {
	z, span, err := q.run(c, 1)
	if err != nil {
		return err
	}
	if span.Len() == 0 {
		return c.Reply.Array(0)
	}
	return shapeFor(c.Reply, q.withScores).list(c.Reply, z, span, q.reverse)
}

func zRangeStore(c *engine.Ctx) error {
	source, span, err := (&query{storing: true}).run(c, 2)
	if err != nil {
		return err
	}
	draft := c.NewDraft(object.TypeZSet)
	if span.Len() > 0 {
		result, limits := zset.Of(draft.Value()), Limits(c)
		result.Expect(span.Len(), limits)
		for member, score := range source.Range(span, false) {
			result.Append(member, score, limits)
		}
	}
	c.Write(c.Arg(1)).Store(draft, "zrangestore")
	return c.Reply.Int(span.Len())
}

func countRange(c *engine.Ctx, by measure) error {
	_, span, err := (&query{by: by}).run(c, 1)
	if err != nil {
		return err
	}
	return c.Reply.Int(span.Len())
}
