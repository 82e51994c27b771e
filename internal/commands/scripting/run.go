package scripting

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/spec"
)

const errNoScript = engine.Error("NOSCRIPT No matching script. Please use EVAL.")

// runners returns the commands that run a program, each with its read-only form.
func runners() []engine.Command {
	const rest = " numkeys:int [key [key ...]] [arg [arg ...]]"
	var all []engine.Command
	for _, r := range []struct {
		name, first, since, summary string
		run                         func(c *engine.Ctx, readOnly bool) error
		flags                       func(c *engine.Ctx) spec.Flags
	}{
		{"eval", "script", "2.6.0", "Runs a Lua script", eval, evalFlags},
		{"evalsha", "sha1", "2.6.0", "Runs a cached Lua script", evalSHA, evalSHAFlags},
		{"fcall", "function", "7.0.0", "Runs a function from a library", fcall, fcallFlags},
	} {
		command := engine.Command{
			Name: r.name, Syntax: r.first + rest, Since: r.since,
			Summary: r.summary + ", with no other command in between.",
			Arity:   -3, Flags: spec.NoScript | spec.Stale | spec.SkipMonitor | spec.NoMandatoryKeys, MoreFlags: r.flags,
			Keys: spec.CountedKeys(2, spec.RW|spec.Access|spec.Update),
			Run:  func(c *engine.Ctx) error { return r.run(c, false) },
		}
		readOnly := command
		readOnly.Name, readOnly.Since, readOnly.Summary = r.name+"_ro", "7.0.0", r.summary+", and refuses it any write."
		readOnly.Flags, readOnly.Keys = command.Flags|spec.ReadOnly, spec.CountedKeys(2, spec.RO|spec.Access)
		readOnly.MoreFlags = func(c *engine.Ctx) spec.Flags { return r.flags(c) &^ spec.MayReplicate }
		readOnly.Run = func(c *engine.Ctx) error { return r.run(c, true) }
		all = append(all, command, readOnly)
	}
	return all
}

func eval(c *engine.Ctx, readOnly bool) error {
	keys, rest, err := splitArguments(c, args.ErrNotInteger)
	if err != nil {
		return err
	}
	program, err := script.Of(c).Cache().Evaluate(c, c.Arg(1))
	if err != nil {
		return err
	}
	return program.Run(c, keys, rest, readOnly)
}

func evalSHA(c *engine.Ctx, readOnly bool) error {
	if len(c.Arg(1)) != script.NameLength {
		return errNoScript
	}
	keys, rest, err := splitArguments(c, args.ErrNotInteger)
	if err != nil {
		return err
	}
	program := script.Of(c).Cache().Find(c.Arg(1))
	if program == nil {
		return errNoScript
	}
	return program.Run(c, keys, rest, readOnly)
}

func fcall(c *engine.Ctx, readOnly bool) error {
	program := script.Of(c).Functions().Find(c.Arg(1))
	if program == nil {
		return engine.Error("ERR Function not found")
	}
	keys, rest, err := splitArguments(c, engine.Error("ERR Bad number of keys provided"))
	if err != nil {
		return err
	}
	return program.Run(c, keys, rest, readOnly)
}

func splitArguments(c *engine.Ctx, notInteger error) (keys, rest [][]byte, err error) {
	all := c.Args(3)
	switch n, err := args.Int(c.Arg(2)); {
	case err != nil:
		return nil, nil, notInteger
	case n > int64(len(all)):
		return nil, nil, engine.Error("ERR Number of keys can't be greater than number of args")
	case n < 0:
		return nil, nil, engine.Error("ERR Number of keys can't be negative")
	default:
		return all[:n], all[n:], nil
	}
}

func evalFlags(c *engine.Ctx) spec.Flags {
	flags, _, err := script.ParseScript(c.Arg(1))
	if err != nil {
		return 0 // The handler reports it.
	}
	return flags.AsCommand()
}

func evalSHAFlags(c *engine.Ctx) spec.Flags { return flagsOf(script.Of(c).Cache().Find(c.Arg(1))) }

func fcallFlags(c *engine.Ctx) spec.Flags { return flagsOf(script.Of(c).Functions().Find(c.Arg(1))) }

func flagsOf(program *script.Program) spec.Flags {
	if program == nil {
		return 0
	}
	return program.Flags.AsCommand()
}
