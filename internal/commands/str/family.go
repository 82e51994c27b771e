// Package str has the commands on strings.
package str

import (
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on strings.
func Family() engine.Family {
	return engine.Family{
		Group: "string", Categories: spec.CatString,
		Commands: slices.Concat(getCommands(), setCommands(), counterCommands(), rangeCommands(), lcsCommands()),
	}
}
