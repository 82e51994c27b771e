package lists

import (
	"math"

	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const errZeroRank = engine.Error("ERR RANK can't be zero: use 1 to start from the first match, " +
	"2 from the second ... or use negative to start from the end of the list")

func readCommands() []engine.Command {
	return []engine.Command{{
		Name: "llen", Syntax: "key", Since: "1.0.0",
		Summary: "Counts the elements of a list.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO),
		Run: collection.Len(object.TypeList),
	}, {
		Name: "lindex", Syntax: "key index", Since: "1.0.0",
		Summary: "Reads the element at an index of a list.",
		Arity:   3, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: lindex,
	}, {
		Name: "lrange", Syntax: "key start stop", Since: "1.0.0",
		Summary: "Reads the elements of a list from one index to another.",
		Arity:   4, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: lrange,
	}, {
		Name: "lpos", Syntax: "key element [RANK rank] [COUNT num-matches] [MAXLEN len]", Since: "6.0.6",
		Summary: "Finds the indexes at which a list has an element.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: lpos,
	}}
}

func lindex(c *engine.Ctx) error {
	v, err := c.ReadCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if v == nil {
		return c.Reply.Null()
	}
	index, inRange, err := parseIndex(c.Arg(2), list.Of(v))
	if err != nil {
		return err
	}
	if !inRange {
		return c.Reply.Null()
	}
	return c.Reply.Bulk(list.Of(v).Get(index))
}

func lrange(c *engine.Ctx) error {
	r, err := args.ParseRange(c.Arg(2), c.Arg(3))
	if err != nil {
		return err
	}
	v, err := c.ReadCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	if v == nil {
		return c.Reply.Array(0)
	}
	from, to := r.InSequence(list.Of(v).Len())
	replyWithElements(c, list.Of(v), list.Left, from, to-from)
	return nil
}

// A search is the options of LPOS.
type search struct {
	rank          int64
	count, maxLen int64 // zero is no limit
	counted       bool  // the reply is an array
}

func parseSearch(options args.Options) (s search, err error) {
	s.rank, s.count = 1, 1
	for err == nil && options.More() {
		switch {
		case options.Keyword("rank", 1):
			if s.rank, err = args.IntBetween(options.Next(), -math.MaxInt64, math.MaxInt64); err == nil && s.rank == 0 {
				err = errZeroRank
			}
		case options.Keyword("count", 1):
			s.count, err = args.AtLeast(options.Next(), 0, "ERR COUNT can't be negative")
			s.counted = true
		case options.Keyword("maxlen", 1):
			s.maxLen, err = args.AtLeast(options.Next(), 0, "ERR MAXLEN can't be negative")
		default:
			err = args.ErrSyntax
		}
	}
	return s, err
}

// run writes each index that the search asks for, and returns how many there were.
func (s search) run(c *engine.Ctx, l list.List) (found int) {
	from, rank := directed(s.rank)
	among := l.Len()
	if s.maxLen > 0 {
		among = min(among, int(s.maxLen))
	}
	for index := range l.Find(c.Arg(2), from, among) {
		if rank--; rank > 0 {
			continue
		}
		c.Reply.Int(index)
		if found++; found == int(s.count) {
			break
		}
	}
	return found
}

func lpos(c *engine.Ctx) error {
	s, err := parseSearch(c.Args(3))
	if err != nil {
		return err
	}
	v, err := c.ReadCollection(c.Arg(1), object.TypeList)
	if err != nil {
		return err
	}
	start, found := c.Reply.Len(), 0
	if v != nil {
		found = s.run(c, list.Of(v))
	}
	if s.counted {
		c.Reply.Prepend(start, func() { c.Reply.Array(found) })
	} else if found == 0 {
		c.Reply.Null()
	}
	return nil
}
