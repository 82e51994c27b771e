// Package help makes the HELP subcommand of any command out of its spec.
package help

import (
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
	"miniredisd/internal/syntax"
)

// Subcommand returns a HELP subcommand that Redis has had since the given version.
func Subcommand(since string) engine.Command {
	return engine.Command{
		Name: "help", Since: since, Summary: "Lists the subcommands.",
		Arity: 2, Flags: spec.Loading | spec.Stale,
		Run: func(c *engine.Ctx) error { return Write(c.Reply, c.Engine.Commands.Find(c.Arg(0))) },
	}
}

// Write lists the subcommands of parent.
func Write(w *resp.Writer, parent *engine.Command) error {
	w.Array(1 + 2*len(parent.Subcommands))
	w.Status(strings.ToUpper(parent.Name) + " <subcommand> [argument ...]. " + parent.Summary)
	for _, sub := range parent.Subcommands {
		w.Status(strings.TrimSpace(strings.ToUpper(sub.Name) + " " + syntax.Plain(sub.Syntax)))
		w.Status("    " + sub.Summary)
	}
	return nil
}
