// Package hashes has the commands on hashes.
package hashes

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on hashes.
func Family() engine.Family {
	return engine.Family{
		Group: "hash", Categories: spec.CatHash,
		Commands: slices.Concat(getCommands(), setCommands(), listingCommands(), expiryCommands(), combinedCommands()),
	}
}
