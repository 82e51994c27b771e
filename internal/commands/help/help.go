// Package help makes the HELP subcommand of any command out of its spec.
package help

import (
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/internal/syntax"
)

// Subcommand returns a HELP subcommand that Redis has had since the given version.
func Subcommand(since string) engine.Command {
	return engine.Command{
		Name: "help", Since: since, Summary: "Lists the subcommands.",
		Arity: 2, Flags: spec.Loading | spec.Stale,
		Run: help,
	}
}

func help(c *engine.Ctx) error {
	parent := c.Engine.Commands.Find(c.Arg(0))
	c.Reply.Array(1 + 2*len(parent.Subcommands))
	c.Reply.Status(strings.ToUpper(parent.Name) + " <subcommand> [argument ...]. " + parent.Summary)
	for _, sub := range parent.Subcommands {
		c.Reply.Status(strings.TrimSpace(strings.ToUpper(sub.Name) + " " + syntax.Plain(sub.Syntax)))
		c.Reply.Status("    " + sub.Summary)
	}
	return nil
}
