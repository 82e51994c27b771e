package admin

import (
	"math"
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/keyspace"
	"miniredisd/internal/spec"
)

func databaseCommands() []engine.Command {
	const (
		dangerous = spec.CatKeyspace | spec.CatDangerous
		allShards = "request_policy:all_shards response_policy:all_succeeded"
	)
	return []engine.Command{{
		Name: "dbsize", Since: "1.0.0",
		Summary: "Counts the keys in the selected database.",
		Arity:   1, Flags: spec.ReadOnly | spec.Fast, Categories: spec.CatKeyspace,
		Tips: "request_policy:all_shards response_policy:agg_sum",
		Run:  func(c *engine.Ctx) error { return c.Reply.Int(c.DB().Len()) },
	}, {
		Name: "flushdb", Syntax: "[ASYNC | SYNC]", Since: "1.0.0",
		Summary: "Empties the selected database. With SYNC, replies only once its memory is free.",
		Arity:   -1, Flags: spec.Write, Categories: dangerous, Tips: allShards,
		Run: func(c *engine.Ctx) error { return flush(c, c.DB()) },
	}, {
		Name: "flushall", Syntax: "[ASYNC | SYNC]", Since: "1.0.0",
		Summary: "Empties every database. With SYNC, replies only once their memory is free.",
		Arity:   -1, Flags: spec.Write, Categories: dangerous, Tips: allShards,
		Run: flushAll,
	}, {
		Name: "swapdb", Syntax: "index1:int index2:int", Since: "4.0.0",
		Summary: "Exchanges the contents of two databases, for all connections.",
		Arity:   3, Flags: spec.Write | spec.Fast, Categories: dangerous,
		Run: swapDB,
	}}
}

func flushAll(c *engine.Ctx) error {
	dbs := slices.Collect(c.Engine.Keyspace.InUse())
	if len(dbs) == 0 {
		dbs = append(dbs, c.DB()) // Even with nothing to drop, caches and the journal are told.
	}
	err := flush(c, dbs...)
	if err == nil && c.Engine.Storage != nil {
		c.Engine.Storage.Flushed(c)
	}
	return err
}

func flush(c *engine.Ctx, dbs ...*keyspace.DB) error {
	options := args.Options(c.Args(1))
	sync := options.Flag("sync")
	if !sync {
		options.Flag("async")
	}
	if options.More() {
		return args.ErrSyntax
	}
	for _, db := range dbs {
		c.Flush(db)
	}
	// One step frees a small database whole.
	for more := true; more; {
		more = c.Engine.Keyspace.Reclaim() && sync
	}
	return c.Reply.OK()
}

func swapDB(c *engine.Ctx) error {
	for i, which := range []string{"first", "second"} {
		if _, err := args.IntBetween(c.Arg(1+i), math.MinInt32, math.MaxInt32); err != nil {
			return engine.Error("ERR invalid " + which + " DB index")
		}
	}
	first, err := args.DB(c, c.Arg(1))
	if err != nil {
		return err
	}
	second, err := args.DB(c, c.Arg(2))
	if err != nil {
		return err
	}
	c.Swap(first, second)
	return c.Reply.OK()
}
