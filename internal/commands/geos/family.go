// Package geos has the commands on places, which are kept in sorted sets.
package geos

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on places.
func Family() engine.Family {
	return engine.Family{
		Group: "geo", Categories: spec.CatGeo,
		Commands: slices.Concat(placeCommands(), searchCommands()),
	}
}
