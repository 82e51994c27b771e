// Package blooms has the commands on Bloom filters. In Redis they belong to the RedisBloom module,
// whose replies, errors and version numbers these are. Its changes have no keyspace events.
package blooms

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const (
	write  = spec.Write | spec.DenyOOM
	read   = spec.ReadOnly | spec.Fast
	reads  = spec.RO | spec.Access
	writes = spec.RW | spec.Access | spec.Insert

	errNotFound = engine.Error("ERR not found")
)

// Family returns the commands on Bloom filters.
func Family() engine.Family {
	return engine.Family{Group: "bf", Commands: slices.Concat(addCommands(), queryCommands(), dumpCommands())}
}
