// Package sets has the commands on sets.
package sets

import (
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/set"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on sets.
func Family() engine.Family {
	return engine.Family{
		Group: "set", Categories: spec.CatSet,
		Commands: slices.Concat(memberCommands(), listingCommands(), randomCommands(), algebraCommands()),
	}
}

func limits(c *engine.Ctx) set.Limits {
	e := &c.Engine.Config().Encodings
	return set.Limits{
		Integers: e.SetMaxIntsetEntries,
		Pack:     datatypes.PackLimits{Entries: e.SetMaxListpackEntries, Value: int64(e.SetMaxListpackValue)},
	}
}
