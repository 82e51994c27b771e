package keys

import (
	"bytes"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func searchCommands() []engine.Command {
	return []engine.Command{{
		Name: "keys", Syntax: "pattern", Since: "1.0.0",
		Summary: "Lists the keys that match a pattern. Other clients wait meanwhile, so prefer SCAN.",
		Arity:   2, Flags: spec.ReadOnly, Categories: spec.CatDangerous,
		Tips: "request_policy:all_shards nondeterministic_output_order",
		Run:  keys,
	}, {
		Name: "scan", Syntax: "cursor:int [MATCH pattern] [COUNT count:int] [TYPE type]", Since: "2.8.0",
		Summary: "Lists the keys a few at a time. Start at cursor 0, and go on until 0 comes back.",
		Arity:   -2, Flags: spec.ReadOnly,
		Tips: "nondeterministic_output request_policy:special response_policy:special",
		Run:  scan,
	}, {
		Name: "randomkey", Since: "1.0.0",
		Summary: "Names a key picked at random.",
		Arity:   1, Flags: spec.ReadOnly,
		Tips: "request_policy:all_shards response_policy:special nondeterministic_output",
		Run:  func(c *engine.Ctx) error { return c.Reply.BulkOrNull(c.RandomKey()) },
	}}
}

func keys(c *engine.Ctx) error {
	pattern := c.Arg(1)
	if err := glob.Check(pattern); err != nil {
		return err
	}
	names := c.Reply.OpenArray()
	for o := range c.All(c.DB()) {
		if glob.Match(pattern, o.Key()) {
			names.Next().Bulk(o.Key())
		}
	}
	return names.Close()
}

func scan(c *engine.Ctx) error {
	s, err := args.ParseScan(c.Args(1), args.ScanKeys)
	if err != nil {
		return err
	}
	return s.Reply(c, func(cursor uint64) (next uint64, met, wrote int) {
		next, met = c.Scan(cursor, func(o *object.Object) {
			if s.Matches(o.Key()) && (s.Type == nil || bytes.EqualFold(s.Type, []byte(o.Type().String()))) {
				c.Reply.Bulk(o.Key())
				wrote++
			}
		})
		return next, met, wrote
	})
}
