// Package access has ACL, which manages users and shows what they were denied. The rules are in
// package acl, and the engine enforces them.
package access

import (
	"slices"

	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const (
	anyone   = spec.NoScript | spec.Loading | spec.Stale
	operator = anyone | spec.Admin
	allNodes = "request_policy:all_nodes response_policy:all_succeeded"
)

// Family returns ACL.
func Family() engine.Family {
	return engine.Family{Group: "server", Commands: []engine.Command{{
		Name: "acl", Since: "6.0.0", Summary: "Manages users and what they may do.", Arity: -2,
		Subcommands: slices.Concat(userSubcommands(), toolSubcommands(), []engine.Command{help.Subcommand("6.0.0")}),
	}}}
}
