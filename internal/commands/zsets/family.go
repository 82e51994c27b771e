// Package zsets has the commands on sorted sets.
package zsets

import (
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// Family returns the commands on sorted sets.
func Family() engine.Family {
	return engine.Family{
		Group: "sorted-set", Categories: spec.CatSortedSet,
		Commands: slices.Concat(
			addCommands(), memberCommands(), rangeCommands(), removeCommands(),
			popCommands(), sampleCommands(), algebraCommands(),
		),
	}
}

// Limits returns how large a sorted set may be and still be a listpack.
func Limits(c *engine.Ctx) datatypes.PackLimits {
	config := c.Engine.Config()
	return datatypes.PackLimits{Entries: config.ZSetMaxListpackEntries, Value: config.ZSetMaxListpackValue}
}

// read opens a sorted set for reading.
func read(c *engine.Ctx, name []byte) (z zset.ZSet, found bool, err error) {
	v, err := c.ReadCollection(name, object.TypeZSet)
	return zset.Of(v), v != nil, err
}

func readsKey() spec.Keys { return spec.Key(1, spec.RO|spec.Access) }
