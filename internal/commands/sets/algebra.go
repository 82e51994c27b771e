package sets

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/set"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// An operation combines sets.
type operation int

const (
	intersection operation = iota
	union
	difference
)

func algebraCommands() []engine.Command {
	return []engine.Command{
		intersection.listing("sinter", "Lists the members that all the sets have."),
		intersection.storing("sinterstore", "Stores the members that all the sets have."),
		union.listing("sunion", "Lists the members that any of the sets has."),
		union.storing("sunionstore", "Stores the members that any of the sets has."),
		difference.listing("sdiff", "Lists the members that only the first set has."),
		difference.storing("sdiffstore", "Stores the members that only the first set has."),
		{
			Name: "sintercard", Syntax: "numkeys key [key ...] [LIMIT limit]", Since: "7.0.0",
			Summary: "Counts the members that all the sets have, up to a limit.",
			Arity:   -3, Flags: spec.ReadOnly, Keys: spec.CountedKeys(1, spec.RO|spec.Access),
			Run: sInterCard,
		},
	}
}

func (op operation) listing(name, summary string) engine.Command {
	return engine.Command{
		Name: name, Syntax: "key [key ...]", Since: "1.0.0", Summary: summary,
		Arity: -2, Flags: spec.ReadOnly, Keys: spec.KeyRange(1, -1, 1, spec.RO|spec.Access), Tips: unordered,
		Run: op.list,
	}
}

func (op operation) storing(name, summary string) engine.Command {
	return engine.Command{
		Name: name, Syntax: "destination key [key ...]", Since: "1.0.0", Summary: summary,
		Arity: -3, Flags: spec.Write | spec.DenyOOM,
		Keys: spec.Key(1, spec.OW|spec.Update).And(spec.KeyRange(2, -1, 1, spec.RO|spec.Access)),
		Run:  op.store,
	}
}

func (op operation) list(c *engine.Ctx) error {
	var digits datatypes.Digits
	start, count := c.Reply.Len(), 0
	err := op.apply(c, c.Args(1), true, func(e listpack.Element) bool {
		c.Reply.Bulk(e.Text(&digits))
		count++
		return true
	})
	c.Reply.Prepend(start, func() { c.Reply.Set(count) })
	return err
}

func (op operation) store(c *engine.Ctx) error {
	draft := c.NewDraft(object.TypeSet)
	result, limits := set.Of(draft.Value()), limits(c)
	err := op.apply(c, c.Args(2), false, func(e listpack.Element) bool {
		result.AddElement(e, limits)
		return true
	})
	if err != nil {
		return err
	}
	c.Reply.Int(result.Len())
	c.Write(c.Arg(1)).Store(draft, engine.Event(c.Command.Name))
	return nil
}

func sInterCard(c *engine.Ctx) error {
	keys, err := args.AtLeast(c.Arg(1), 1, "ERR numkeys should be greater than 0")
	if err != nil {
		return err
	}
	if keys > int64(c.Argc()-2) {
		return engine.Error("ERR Number of keys can't be greater than number of args")
	}
	var count, limit int64
	for options := args.Options(c.Args(2)[keys:]); options.More(); {
		if !options.Keyword("limit", 1) {
			return args.ErrSyntax
		}
		if limit, err = args.AtLeast(options.Next(), 0, "ERR LIMIT can't be negative"); err != nil {
			return err
		}
	}
	err = intersection.apply(c, c.Args(2)[:keys], true, func(listpack.Element) bool {
		count++
		return count != limit
	})
	if err != nil {
		return err
	}
	return c.Reply.Int64(count)
}

// apply yields the result of the operation on some keys, where a missing key is an empty set.
// Unless the members must be distinct, it may yield one more than once. Only an intersection
// may be stopped early.
func (op operation) apply(c *engine.Ctx, names [][]byte, distinct bool, yield func(listpack.Element) bool) error {
	var room [8]set.Set
	sets, empty := room[:0], false
	for i, name := range names {
		switch v, err := c.ReadCollection(name, object.TypeSet); {
		case err != nil:
			return err
		case v != nil:
			sets = append(sets, set.Of(v))
		case op == intersection || op == difference && i == 0:
			empty = true // The other keys' types are still checked.
		}
	}

	switch {
	case empty:
	case op == intersection:
		set.Intersect(sets, yield)
	case op == difference && worthMerging(sets[0], sets[1:]):
		sets[0].Without([]set.Set{merged(c, sets[1:])}, yield)
	case op == difference:
		sets[0].Without(sets[1:], yield)
	case !distinct:
		for _, s := range sets {
			s.Elements(yield)
		}
	case len(sets) > lookupsPerAdd:
		merged(c, sets).Elements(yield)
	default:
		for i, s := range sets {
			s.Without(sets[:i], yield)
		}
	}
	return nil
}

// Adding a member to a set costs about as much as looking for this many.
const lookupsPerAdd = 4

// worthMerging reports whether it is quicker to merge the others than to look for each member of
// a set in each of them, as it is when they are many and small.
func worthMerging(s set.Set, others []set.Set) bool {
	adds := 0
	for _, other := range others {
		adds += other.Len()
	}
	return s.Len()*(len(others)-1) > adds*lookupsPerAdd
}

// merged returns the union of some sets, which lasts until the command ends.
func merged(c *engine.Ctx, sets []set.Set) set.Set {
	// It is never stored, so these limits are chosen for speed and not for size.
	quick := set.Limits{Integers: 512, Pack: datatypes.PackLimits{Entries: 32, Value: 64}}
	result := set.Of(c.NewDraft(object.TypeSet).Value())
	result.Merge(sets, quick)
	return result
}
