package hashes

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const unpredictable = "nondeterministic_output"

func listingCommands() []engine.Command {
	key := spec.Key(1, spec.RO|spec.Access)
	whole := func(name, summary string, run engine.Handler) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key", Since: "2.0.0", Summary: summary,
			Arity: 2, Flags: spec.ReadOnly, Keys: key, Tips: "nondeterministic_output_order",
			Run: run,
		}
	}
	return []engine.Command{
		whole("hgetall", "Lists a hash's fields with their values.", hGetAll),
		whole("hkeys", "Lists a hash's fields.", hKeys),
		whole("hvals", "Lists a hash's values.", hVals),
		{
			Name: "hscan", Syntax: "key cursor:int [MATCH pattern] [COUNT count:int] [NOVALUES]", Since: "2.8.0",
			Summary: "Lists a hash a few fields at a time.",
			Arity:   -3, Flags: spec.ReadOnly, Keys: key, Tips: unpredictable,
			Run: hScan,
		}, {
			Name: "hrandfield", Syntax: "key [count:int [WITHVALUES]]", Since: "6.2.0",
			Summary: "Picks fields of a hash at random. A negative count allows repeats.",
			Arity:   -2, Flags: spec.ReadOnly, Keys: key, Tips: unpredictable,
			Tidies: true,
			Run:    hRandField,
		},
	}
}

func hGetAll(c *engine.Ctx) error {
	return list(c, c.Reply.Map, func(field, value []byte, _ int64) {
		c.Reply.Bulk(field)
		c.Reply.Bulk(value)
	})
}

func hKeys(c *engine.Ctx) error {
	return list(c, c.Reply.Array, func(field, _ []byte, _ int64) { c.Reply.Bulk(field) })
}

func hVals(c *engine.Ctx) error {
	return list(c, c.Reply.Array, func(_, value []byte, _ int64) { c.Reply.Bulk(value) })
}

// list replies with a header for the number of fields, and then with what write makes of each.
func list(c *engine.Ctx, header func(fields int) error, write hash.Visitor) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	if r.v == nil {
		return header(0)
	}
	h := hash.Of(r.v)
	err = header(h.Living(r.now))
	h.Each(r.now, write)
	return err
}

func hScan(c *engine.Ctx) error {
	v, scan, err := collection.OpenScan(c, object.TypeHash, args.ScanFields)
	if err != nil {
		return err
	}
	return scan.Reply(c, func(cursor uint64) (next uint64, met, wrote int) {
		next, met = hash.Of(v).Scan(cursor, c.Horizon, func(field, value []byte, _ int64) {
			if scan.Matches(field) {
				wrote += writeField(c, field, value, !scan.NoValues)
			}
		})
		return next, met, wrote
	})
}

// writeField writes a field and perhaps its value, and returns the number of strings.
func writeField(c *engine.Ctx, field, value []byte, withValue bool) int {
	c.Reply.Bulk(field)
	if !withValue {
		return 1
	}
	c.Reply.Bulk(value)
	return 2
}

// checkRepeats judges a pick by the fields that have not expired, since only those are picked.
func checkRepeats(c *engine.Ctx, h hash.Hash, pick datatypes.Pick, withValues bool) error {
	return collection.CheckRepeats(pick, h.Len(), func() int {
		total, living := 0, 0
		h.Each(c.Horizon, func(field, value []byte, _ int64) {
			living++
			if total += len(field); withValues {
				total += len(value)
			}
		})
		return total / max(living, 1) * h.Len()
	})
}

func hRandField(c *engine.Ctx) error {
	pick, withValues, err := collection.ParsePick(c, "withvalues")
	if err != nil {
		return err
	}
	e, err := edit(c, nil, fieldsAlone) // Picking may remove expired fields.
	if e.CountRead(); err != nil {
		return err
	}

	start, elements := c.Reply.Len(), 0
	if e.Exists() {
		h := hash.Of(e.Value())
		if err := checkRepeats(c, h, pick, withValues); err != nil {
			return err
		}
		e.FieldsExpired(h.Pick(pick, c.Horizon, e.FieldExpiring, func(field, value []byte, _ int64) {
			if withValues && c.Reply.RESP3 {
				c.Reply.Array(2)
				elements-- // The two strings make one element.
			}
			elements += writeField(c, field, value, withValues)
		}))
	}
	if counted := c.Argc() > 2; counted {
		c.Reply.Prepend(start, func() { c.Reply.Array(elements) })
	} else if elements == 0 {
		c.Reply.Null()
	}
	return nil
}
