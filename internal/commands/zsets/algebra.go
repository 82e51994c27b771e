package zsets

import (
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func algebraCommands() []engine.Command {
	const (
		keys     = "numkeys:int key [key ...]"
		weighted = keys + " [WEIGHTS weight:double [weight:double ...]] [AGGREGATE <SUM | MIN | MAX>]"
	)
	reads := spec.CountedKeys(1, spec.RO|spec.Access)
	stores := spec.Key(1, spec.OW|spec.Update).And(spec.CountedKeys(2, spec.RO|spec.Access))
	return []engine.Command{{
		Name: "zunion", Syntax: weighted + " [WITHSCORES]", Since: "6.2.0",
		Summary: "Lists the members that are in any of some sets, combining their scores.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: reads,
		Run: union.list,
	}, {
		Name: "zinter", Syntax: weighted + " [WITHSCORES]", Since: "6.2.0",
		Summary: "Lists the members that are in all of some sets, combining their scores.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: reads,
		Run: intersection.list,
	}, {
		Name: "zdiff", Syntax: keys + " [WITHSCORES]", Since: "6.2.0",
		Summary: "Lists the members of one set that are in none of some others.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: reads,
		Run: difference.list,
	}, {
		Name: "zunionstore", Syntax: "destination:key " + weighted, Since: "2.0.0",
		Summary: "Puts what ZUNION would list in a key.",
		Arity:   -4, Flags: spec.Write | spec.DenyOOM, Keys: stores,
		Run: func(c *engine.Ctx) error { return union.store(c, "zunionstore") },
	}, {
		Name: "zinterstore", Syntax: "destination:key " + weighted, Since: "2.0.0",
		Summary: "Puts what ZINTER would list in a key.",
		Arity:   -4, Flags: spec.Write | spec.DenyOOM, Keys: stores,
		Run: func(c *engine.Ctx) error { return intersection.store(c, "zinterstore") },
	}, {
		Name: "zdiffstore", Syntax: "destination:key " + keys, Since: "6.2.0",
		Summary: "Puts what ZDIFF would list in a key.",
		Arity:   -4, Flags: spec.Write | spec.DenyOOM, Keys: stores,
		Run: func(c *engine.Ctx) error { return difference.store(c, "zdiffstore") },
	}, {
		Name: "zintercard", Syntax: keys + " [LIMIT limit:int]", Since: "7.0.0",
		Summary: "Counts the members that are in all of some sets.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: reads,
		Run: zInterCard,
	}}
}

// usualOperands is how many operands take no allocation.
const usualOperands = 8

// readOperands takes a number of keys and that many names, and appends what they hold.
func readOperands(c *engine.Ctx, options *args.Options, operands []zset.Operand) ([]zset.Operand, error) {
	n, err := args.Int(options.Next())
	switch {
	case err != nil:
		return nil, err
	case n < 1:
		return nil, fmt.Errorf("ERR at least 1 input key is needed for '%s' command", c.Command.Name)
	case n > int64(len(*options)):
		return nil, args.ErrSyntax
	}
	for range n {
		operand := zset.Operand{Weight: 1}
		if o := c.Read(options.Next()); o != nil {
			if operand.Plain = o.Type() == object.TypeSet; !operand.Plain && o.Type() != object.TypeZSet {
				return nil, engine.ErrWrongType
			}
			operand.Value = o.Value()
		}
		operands = append(operands, operand)
	}
	return operands, nil
}

func parseWeights(options *args.Options, operands []zset.Operand) error {
	for i := range operands {
		var ok bool
		if operands[i].Weight, ok = number.ParseDouble(options.Next()); !ok {
			return engine.Error("ERR weight value is not a float")
		}
	}
	return nil
}

func parseAggregate(options *args.Options) (zset.Aggregate, error) {
	switch {
	case options.Flag("sum"):
		return zset.Sum, nil
	case options.Flag("min"):
		return zset.Min, nil
	case options.Flag("max"):
		return zset.Max, nil
	}
	return 0, args.ErrSyntax
}

// An operation is a way to combine sets.
type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// compute reads the operands and options, and works out the result. WITHSCORES is an option only
// if there is a place to note it.
func (op operation) compute(c *engine.Ctx, options args.Options, limits datatypes.PackLimits, withScores *bool) (*engine.Draft, error) {
	operands, err := readOperands(c, &options, make([]zset.Operand, 0, usualOperands))
	aggregate := zset.Sum
	for err == nil && options.More() {
		switch {
		case op != difference && options.Keyword("weights", len(operands)):
			err = parseWeights(&options, operands)
		case op != difference && options.Keyword("aggregate", 1):
			aggregate, err = parseAggregate(&options)
		case withScores != nil && options.Flag("withscores"):
			*withScores = true
		default:
			err = args.ErrSyntax
		}
	}
	if err != nil {
		return nil, err
	}

	draft := c.NewDraft(object.TypeZSet)
	switch result := zset.Of(draft.Value()); op {
	case union:
		result.Union(operands, aggregate, limits)
	case intersection:
		result.Intersection(operands, aggregate, limits)
	case difference:
		result.Difference(operands[0], operands[1:], limits)
	}
	return draft, nil
}

func (op operation) list(c *engine.Ctx) error {
	var withScores bool
	draft, err := op.compute(c, c.Args(1), datatypes.PackLimits{}, &withScores) // Packing would lose -0.
	if err != nil {
		return err
	}
	result := zset.Of(draft.Value())
	return shapeFor(c.Reply, withScores).list(c.Reply, result, zset.Span{To: result.Len()}, false)
}

func (op operation) store(c *engine.Ctx, event engine.Event) error {
	draft, err := op.compute(c, c.Args(2), Limits(c), nil)
	if err != nil {
		return err
	}
	c.Reply.Int(zset.Of(draft.Value()).Len())
	c.Write(c.Arg(1)).Store(draft, event)
	return nil
}

func zInterCard(c *engine.Ctx) error {
	options := args.Options(c.Args(1))
	operands, err := readOperands(c, &options, make([]zset.Operand, 0, usualOperands))
	var limit, count int64
	for err == nil && options.More() {
		if !options.Keyword("limit", 1) {
			return args.ErrSyntax
		}
		limit, err = args.AtLeast(options.Next(), 0, "ERR LIMIT can't be negative")
	}
	if err != nil {
		return err
	}
	zset.Intersect(operands, zset.Sum, func([]byte, float64) bool {
		count++
		return count != limit
	})
	return c.Reply.Int64(count)
}
