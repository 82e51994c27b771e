package admin

import (
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/spec"
)

func commandCommands() []engine.Command {
	const anyOrder = "nondeterministic_output_order"
	subcommands := []engine.Command{{
		Name: "count", Since: "2.8.13",
		Summary: "Counts the commands.",
		Arity:   2,
		Run:     func(c *engine.Ctx) error { return c.Reply.Int(len(c.Engine.Commands.Commands())) },
	}, {
		Name: "list", Syntax: "[FILTERBY <MODULE module-name | ACLCAT category | PATTERN pattern>]", Since: "7.0.0",
		Summary: "Names the commands and subcommands.",
		Arity:   -2, Tips: anyOrder,
		Run: commandList,
	}, {
		Name: "info", Syntax: "[command-name [command-name ...]]", Since: "2.8.13",
		Summary: "Gives the arity, flags and key positions of some commands, or of all.",
		Arity:   -2, Tips: anyOrder,
		Run: commandInfo,
	}, {
		Name: "docs", Syntax: "[command-name [command-name ...]]", Since: "7.0.0",
		Summary: "Gives the summary and arguments of some commands, or of all.",
		Arity:   -2, Tips: anyOrder,
		Run: commandDocs,
	}, {
		Name: "getkeys", Syntax: "command [arg [arg ...]]", Since: "2.8.13",
		Summary: "Picks out the keys in a request.",
		Arity:   -3,
		Run:     func(c *engine.Ctx) error { return commandKeys(c, false) },
	}, {
		Name: "getkeysandflags", Syntax: "command [arg [arg ...]]", Since: "7.0.0",
		Summary: "Picks out the keys in a request, and says what it does with each.",
		Arity:   -3,
		Run:     func(c *engine.Ctx) error { return commandKeys(c, true) },
	}, help.Subcommand("5.0.0")}
	for i := range subcommands {
		subcommands[i].Flags, subcommands[i].Categories = anyState, spec.CatConnection
	}
	return []engine.Command{{
		Name: "command", Since: "2.8.13", Summary: "Describes the commands.",
		Arity: -1, Flags: anyState, Categories: spec.CatConnection, Tips: anyOrder,
		Run: commandInfo, Subcommands: subcommands,
	}}
}

// named returns the commands that the request names, with nil for any that is unknown, or all
// the commands if it names none.
func named(c *engine.Ctx) []*engine.Command {
	table := c.Engine.Commands
	var commands []*engine.Command
	if c.Argc() <= 2 {
		for i := range table.Commands() {
			commands = append(commands, &table.Commands()[i])
		}
		return commands
	}
	for _, fullName := range c.Args(2) {
		commands = append(commands, table.FindFull(fullName))
	}
	return commands
}

func commandInfo(c *engine.Ctx) error {
	commands := named(c)
	c.Reply.Array(len(commands))
	for _, command := range commands {
		if command == nil {
			c.Reply.Null()
		} else {
			writeInfo(c.Reply, command)
		}
	}
	return nil
}

func commandDocs(c *engine.Ctx) error {
	commands := slices.DeleteFunc(named(c), func(command *engine.Command) bool { return command == nil })
	c.Reply.Map(len(commands))
	for _, command := range commands {
		if err := writeDocs(c.Reply, command); err != nil {
			return err
		}
	}
	return nil
}

func commandList(c *engine.Ctx) error {
	passes := func(*engine.Command) bool { return true }
	options := args.Options(c.Args(2))
	if options.Keyword("filterby", 2) {
		var err error
		if passes, err = commandFilter(options.Next(), options.Next()); err != nil {
			return err
		}
	}
	if options.More() {
		return args.ErrSyntax
	}
	names := c.Reply.OpenArray()
	for command := range c.Engine.Commands.All() {
		if passes(command) {
			names.Next().BulkString(command.FullName)
		}
	}
	return names.Close()
}

func commandFilter(kind, value []byte) (func(*engine.Command) bool, error) {
	switch {
	case engine.Is(kind, "module"):
		return func(*engine.Command) bool { return false }, nil
	case engine.Is(kind, "aclcat"):
		return func(command *engine.Command) bool {
			return slices.ContainsFunc(command.Categories.Names(), func(name string) bool { return engine.Is(value, name) })
		}, nil
	case engine.Is(kind, "pattern"):
		return func(command *engine.Command) bool { return glob.MatchFold(value, []byte(command.FullName)) }, glob.Check(value)
	}
	return nil, args.ErrSyntax
}

func commandKeys(c *engine.Ctx, withFlags bool) error {
	request := c.Args(2)
	command := c.Engine.Commands.Resolve(request)
	switch {
	case command == nil:
		return engine.Error("ERR Invalid command specified")
	case len(command.Keys) == 0:
		return engine.Error("ERR The command has no key arguments")
	case !command.Accepts(len(request)):
		return engine.Error("ERR Invalid number of arguments specified for command")
	}

	keys := c.Reply.OpenArray()
	for _, run := range command.Keys {
		flags := run.FlagsFor(request).Names()
		for at, last := run.Locate(request); at <= last; at += run.Step {
			if w := keys.Next(); withFlags {
				w.Array(2)
				w.Bulk(request[at])
				writeStatusSet(w, "", flags)
			} else {
				w.Bulk(request[at])
			}
		}
	}
	return keys.Close()
}
