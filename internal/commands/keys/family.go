// Package keys has the commands that work on keys of any type.
package keys

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands that work on keys of any type.
func Family() engine.Family {
	return engine.Family{
		Group: "generic", Categories: spec.CatKeyspace,
		Commands: slices.Concat(existenceCommands(), expiryCommands(), moveCommands(), searchCommands(), objectCommands()),
	}
}
