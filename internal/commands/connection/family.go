// Package connection has the commands that concern the caller's own connection.
package connection

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// handshake is the flags of the commands that a client may send in any state.
const handshake = spec.NoScript | spec.Loading | spec.Stale | spec.Fast | spec.NoAuth | spec.AllowBusy

// Family returns the commands that concern the caller's own connection.
func Family() engine.Family {
	return engine.Family{
		Group: "connection", Categories: spec.CatConnection,
		Commands: slices.Concat(basicCommands(), helloCommands(), clientCommands()),
	}
}
