package admin

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func memoryCommands() []engine.Command {
	return []engine.Command{{
		Name: "memory", Since: "4.0.0", Summary: "Reports on the use of memory.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "usage", Syntax: "key [SAMPLES count:int]", Since: "4.0.0",
			Summary: "Gives the bytes that a key and its value take.",
			Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(2, spec.RO),
			Run: memoryUsage,
		}, help.Subcommand("4.0.0")},
	}}
}

func memoryUsage(c *engine.Ctx) error {
	for options := args.Options(c.Args(3)); options.More(); {
		if !options.Keyword("samples", 1) {
			return args.ErrSyntax
		}
		samples, err := args.Int(options.Next())
		if err != nil {
			return err
		}
		if samples < 0 {
			return args.ErrSyntax
		}
	}
	o := c.Peek(c.DB(), c.Arg(2))
	if o == nil {
		return c.Reply.Null()
	}
	return c.Reply.Int(o.Footprint())
}
