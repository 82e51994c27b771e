package scripting

import (
	"errors"
	"fmt"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/spec"
	"miniredisd/persist/rdb"
)

func functionCommand() engine.Command {
	const since, changes = "7.0.0", spec.NoScript | spec.Write
	return engine.Command{
		Name: "function", Since: since, Summary: "Manages libraries of Lua functions, which are saved with the data.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "load", Syntax: "[REPLACE] function-code", Since: since,
			Summary: "Adds a library, and gives its name.",
			Arity:   -3, Flags: changes | spec.DenyOOM, Tips: toAllShards,
			Run: functionLoad,
		}, {
			Name: "delete", Syntax: "library-name", Since: since,
			Summary: "Removes a library.",
			Arity:   3, Flags: changes, Tips: toAllShards,
			Run: functionDelete,
		}, {
			Name: "flush", Syntax: "[ASYNC|SYNC]", Since: since,
			Summary: "Removes every library.",
			Arity:   -2, Flags: changes, Tips: toAllShards,
			Run: functionFlush,
		}, {
			Name: "dump", Since: since,
			Summary: "Gives every library in the form that FUNCTION RESTORE takes.",
			Arity:   2, Flags: spec.NoScript,
			Run: functionDump,
		}, {
			Name: "restore", Syntax: "serialized-value [FLUSH|APPEND|REPLACE]", Since: since,
			Summary: "Adds all the libraries from a FUNCTION DUMP, or none.",
			Arity:   -3, Flags: changes | spec.DenyOOM, Tips: toAllShards,
			Run: functionRestore,
		}, {
			Name: "list", Syntax: "[LIBRARYNAME library-name-pattern] [WITHCODE]", Since: since,
			Summary: "Describes the libraries and their functions.",
			Arity:   -2, Flags: spec.NoScript, Tips: "nondeterministic_output_order",
			Run: functionList,
		}, {
			Name: "stats", Since: since,
			Summary: "Describes the function that is running, if any, and counts the rest.",
			Arity:   2, Flags: spec.NoScript | spec.AllowBusy,
			Tips: "nondeterministic_output request_policy:all_shards response_policy:special",
			Run:  functionStats,
		}, {
			Name: "kill", Since: since,
			Summary: "Ends a function that has run past busy-reply-threshold, unless it has written.",
			Arity:   2, Flags: spec.NoScript | spec.AllowBusy, Tips: toBusyShard,
			Run: kill(script.Function),
		}, help.Subcommand(since)},
	}
}

func loadOptions(c *engine.Ctx) script.LoadOptions {
	return script.LoadOptions{Logger: c.Engine.Logger, Stored: c.Replaying()}
}

func functionLoad(c *engine.Ctx) error {
	options, last := loadOptions(c), c.Argc()-1
	for _, option := range c.Args(0)[2:last] {
		if options.Replace = engine.Is(option, "replace"); !options.Replace {
			return fmt.Errorf("ERR Unknown option given: %s", engine.Shown(option))
		}
	}
	name, err := script.Of(c).Functions().Load(c.Arg(last), options)
	if err != nil {
		return err
	}
	c.CommitLibraries()
	return c.Reply.BulkString(name)
}

func functionDelete(c *engine.Ctx) error {
	if !script.Of(c).Functions().Delete(string(c.Arg(2))) {
		return engine.Error("ERR Library not found")
	}
	c.CommitLibraries()
	return c.Reply.OK()
}

func functionFlush(c *engine.Ctx) error {
	switch {
	case c.Argc() > 3:
		return help.Misuse(c)
	case !isFlushMode(c):
		return engine.Error("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	script.Of(c).SetFunctions(new(script.Libraries))
	c.CommitLibraries()
	return c.Reply.OK()
}

func functionDump(c *engine.Ctx) error {
	encoder := rdb.Encoder{Compress: c.Engine.Config().RDBCompression}
	encoder.LibrariesPayload(c.Libraries())
	return c.Reply.Bulk(encoder.Buffer)
}

func functionRestore(c *engine.Ctx) error {
	if c.Argc() > 4 {
		return help.Misuse(c)
	}
	libraries, options := script.Of(c).Functions(), loadOptions(c)
	switch policy := args.Options(c.Args(3)); {
	case policy.Flag("flush"):
		libraries = new(script.Libraries)
	case policy.Flag("replace"):
		options.Replace = true
	case policy.More() && !policy.Flag("append"):
		return engine.Error("ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	}

	sources, err := rdb.RestoreLibraries(c.Arg(2), c.Engine.Config())
	switch {
	case errors.Is(err, rdb.ErrFooter):
		return engine.Error("ERR DUMP payload version or checksum are wrong")
	case errors.Is(err, rdb.ErrNotLibrary):
		return engine.Error("ERR given type is not a function")
	case err != nil:
		return engine.Error("ERR Failed loading library payload")
	}
	if err := libraries.LoadAll(sources, options); err != nil {
		return err
	}
	script.Of(c).SetFunctions(libraries)
	c.CommitLibraries()
	return c.Reply.OK()
}
