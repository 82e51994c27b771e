package admin

import (
	"strconv"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func processCommands() []engine.Command {
	return []engine.Command{{
		Name: "time", Since: "2.6.0",
		Summary: "Gives the server's time, as seconds since 1970 and microseconds.",
		Arity:   1, Flags: anyState | spec.Fast, Tips: "nondeterministic_output",
		Run: timeNow,
	}, {
		Name: "shutdown", Syntax: "[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]", Since: "1.0.0",
		Summary: "Stops the server, first writing the dump file if there are save points.",
		Arity:   -1, Flags: operator | spec.NoMulti | spec.AllowBusy,
		Run: shutdown,
	}}
}

func timeNow(c *engine.Ctx) error {
	c.Reply.Array(2)
	c.Reply.BulkString(strconv.FormatInt(c.Now.Wall.Unix(), 10))
	return c.Reply.BulkString(strconv.Itoa(c.Now.Wall.Nanosecond() / 1000))
}

func shutdown(c *engine.Ctx) error {
	var save, noSave, now, force, abort bool
	for options := args.Options(c.Args(1)); options.More(); {
		switch {
		case !noSave && options.Flag("save"):
			save = true
		case !save && options.Flag("nosave"):
			noSave = true
		case options.Flag("now"):
			now = true
		case options.Flag("force"):
			force = true
		case options.Flag("abort"):
			abort = true
		default:
			return args.ErrSyntax
		}
	}
	choice := engine.SaveIfConfigured
	switch {
	case c.Busy() != nil && !noSave && !abort:
		return c.Busy()
	case abort && (save || noSave || now || force):
		return args.ErrSyntax
	case abort:
		return engine.Error("ERR No shutdown in progress.")
	case save:
		choice = engine.Save
	case noSave:
		choice = engine.NoSave
	}
	if err := c.Shutdown(choice, force); err != nil {
		return engine.Error("ERR Errors trying to SHUTDOWN. Check logs.")
	}
	return nil // The closed connection is the reply.
}
