// Package scripting has the commands for Lua scripts and functions. Package script runs them.
package scripting

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands for Lua scripts and functions.
func Family() engine.Family {
	return engine.Family{
		Group: "scripting", Categories: spec.CatScripting,
		Commands: append(runners(), scriptCommand(), functionCommand()),
	}
}

// Tips for subcommands that every node, or every primary, must get.
const (
	toAllNodes  = "request_policy:all_nodes response_policy:all_succeeded"
	toAllShards = "request_policy:all_shards response_policy:all_succeeded"
	toBusyShard = "request_policy:all_shards response_policy:one_succeeded"
)

// isFlushMode reports whether the arguments are those of a FLUSH. SYNC and ASYNC come to the same
// thing, since the garbage collector does the freeing.
func isFlushMode(c *engine.Ctx) bool {
	options := args.Options(c.Args(2))
	_ = options.Flag("sync") || options.Flag("async")
	return !options.More()
}
