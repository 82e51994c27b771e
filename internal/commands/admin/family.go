// Package admin has the commands about the server as a whole.
package admin

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const (
	// anyState is the flags of a command that needs no data.
	anyState = spec.Loading | spec.Stale
	// operator is the flags of a command that controls the server.
	operator = spec.Admin | spec.NoScript | anyState
)

// Family returns the commands about the server as a whole.
func Family() engine.Family {
	return engine.Family{
		Group: "server",
		Commands: slices.Concat(databaseCommands(), processCommands(), configCommands(), infoCommands(),
			memoryCommands(), commandCommands()),
	}
}
