package zsets

import (
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func sampleCommands() []engine.Command {
	const unpredictable = "nondeterministic_output"
	return []engine.Command{{
		Name: "zscan", Syntax: "key cursor:int [MATCH pattern] [COUNT count:int]", Since: "2.8.0",
		Summary: "Goes through a sorted set's members and scores, a few at each call.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: readsKey(), Tips: unpredictable,
		Run: zScan,
	}, {
		Name: "zrandmember", Syntax: "key [count:int [WITHSCORES]]", Since: "6.2.0",
		Summary: "Picks members of a sorted set at random. A negative count allows repeats.",
		Arity:   -2, Flags: spec.ReadOnly, Keys: readsKey(), Tips: unpredictable,
		Run: zRandMember,
	}}
}

func zScan(c *engine.Ctx) error {
	v, scan, err := collection.OpenScan(c, object.TypeZSet, args.ScanMembers)
	if err != nil {
		return err
	}
	return scan.Reply(c, func(cursor uint64) (next uint64, met, wrote int) {
		next = zset.Of(v).Scan(cursor, func(member []byte, score float64) {
			if met++; scan.Matches(member) {
				var room [32]byte
				c.Reply.Bulk(member)
				c.Reply.Bulk(number.AppendDouble(room[:0], score)) // a string in RESP3 too
				wrote += 2
			}
		})
		return next, met, wrote
	})
}

func zRandMember(c *engine.Ctx) error {
	pick, withScores, err := collection.ParsePick(c, "withscores")
	if err != nil {
		return err
	}
	z, found, err := read(c, c.Arg(1))
	s, counted := shapeFor(c.Reply, withScores), c.Argc() > 2
	switch {
	case err != nil:
		return err
	case !found && counted:
		return c.Reply.Array(0)
	case !found:
		return c.Reply.Null()
	case counted:
		if err := collection.CheckRepeats(pick, z.Len(), func() (total int) {
			for member := range z.All() {
				total += len(member)
			}
			return total
		}); err != nil {
			return err
		}
		s.begin(c.Reply, pick.Len(z.Len()))
	}
	z.Pick(pick, func(member []byte, score float64) { s.write(c.Reply, member, score) })
	return nil
}
