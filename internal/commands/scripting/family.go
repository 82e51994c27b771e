// Package scripting has the commands for Lua scripts and functions.
package scripting

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands for Lua scripts and functions.
func Family() engine.Family { return engine.Family{Group: "scripting", Categories: spec.CatScripting} }
