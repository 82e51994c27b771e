package sets

import (
	"miniredisd/datatypes/set"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const unordered = "nondeterministic_output_order"

func listingCommands() []engine.Command {
	return []engine.Command{{
		Name: "scard", Syntax: "key", Since: "1.0.0",
		Summary: "Counts a set's members.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO),
		Run: collection.Len(object.TypeSet),
	}, {
		Name: "smembers", Syntax: "key", Since: "1.0.0",
		Summary: "Lists a whole set.",
		Arity:   2, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access), Tips: unordered,
		Run: sMembers,
	}, {
		Name: "sscan", Syntax: "key cursor [MATCH pattern] [COUNT count]", Since: "2.8.0",
		Summary: "Lists a set a few members at a time.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access), Tips: unpredictable,
		Run: sScan,
	}}
}

func sMembers(c *engine.Ctx) error {
	v, err := c.ReadCollection(c.Arg(1), object.TypeSet)
	if err != nil {
		return err
	}
	if v == nil {
		return c.Reply.Set(0)
	}
	return replyWithAll(c, set.Of(v))
}

func replyWithAll(c *engine.Ctx, s set.Set) error {
	c.Reply.Set(s.Len())
	for member := range s.All() {
		c.Reply.Bulk(member)
	}
	return nil
}

func sScan(c *engine.Ctx) error {
	v, scan, err := collection.OpenScan(c, object.TypeSet, args.ScanMembers)
	if err != nil {
		return err
	}
	return scan.Reply(c, func(cursor uint64) (next uint64, met, wrote int) {
		next = set.Of(v).Scan(cursor, func(member []byte) {
			if met++; scan.Matches(member) {
				c.Reply.Bulk(member)
				wrote++
			}
		})
		return next, met, wrote
	})
}
