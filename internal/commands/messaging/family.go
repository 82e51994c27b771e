// Package messaging has the commands of publish and subscribe.
package messaging

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const anyState = spec.PubSub | spec.Loading | spec.Stale

// Family returns the commands of publish and subscribe.
func Family() engine.Family {
	return engine.Family{Group: "pubsub", Commands: slices.Concat(subscribeCommands(), publishCommands())}
}
