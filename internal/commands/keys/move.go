package keys

import (
	"bytes"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const errSameKey = engine.Error("ERR source and destination objects are the same")

func moveCommands() []engine.Command {
	renamed := spec.Key(1, spec.RW|spec.Access|spec.Delete)
	return []engine.Command{{
		Name: "rename", Syntax: "key newkey:key", Since: "1.0.0",
		Summary: "Gives a key a new name, replacing any key that has it.",
		Arity:   3, Flags: spec.Write, Keys: renamed.And(spec.Key(2, spec.OW|spec.Update)),
		Run: rename,
	}, {
		Name: "renamenx", Syntax: "key newkey:key", Since: "1.0.0",
		Summary: "Gives a key a new name, unless that is taken.",
		Arity:   3, Flags: spec.Write | spec.Fast, Keys: renamed.And(spec.Key(2, spec.OW|spec.Insert)),
		Run: renameNX,
	}, {
		Name: "move", Syntax: "key db:int", Since: "1.0.0",
		Summary: "Takes a key to another database, unless its name is taken there.",
		Arity:   3, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update),
		Run: move,
	}, {
		Name: "copy", Syntax: "source:key destination:key [DB destination-db:int] [REPLACE]", Since: "6.2.0",
		Summary: "Duplicates a key, with its expiry.",
		Arity:   -3, Flags: spec.Write | spec.DenyOOM,
		Keys: spec.Key(1, spec.RO|spec.Access).And(spec.Key(2, spec.OW|spec.Update)),
		Run:  copyKey,
	}}
}

func rename(c *engine.Ctx) error {
	source := c.Write(c.Arg(1))
	if !source.Exists() {
		return args.ErrNoSuchKey
	}
	if !bytes.Equal(c.Arg(1), c.Arg(2)) {
		c.Write(c.Arg(2)).MoveFrom(source, "rename_from", "rename_to")
	}
	return c.Reply.OK()
}

func renameNX(c *engine.Ctx) error {
	source := c.Write(c.Arg(1))
	if !source.Exists() {
		return args.ErrNoSuchKey
	}
	target := c.Write(c.Arg(2))
	if target.Exists() {
		return c.Reply.Flag(false)
	}
	target.MoveFrom(source, "rename_from", "rename_to")
	return c.Reply.Flag(true)
}

func move(c *engine.Ctx) error {
	db, err := args.DB(c, c.Arg(2))
	if err != nil {
		return err
	}
	if db == c.Client.DB {
		return errSameKey
	}
	source := c.Write(c.Arg(1))
	if !source.Exists() {
		return c.Reply.Flag(false)
	}
	target := c.WriteIn(c.Engine.Keyspace.DB(db), c.Arg(1))
	if target.Exists() {
		return c.Reply.Flag(false)
	}
	target.MoveFrom(source, "move_from", "move_to")
	return c.Reply.Flag(true)
}

func copyKey(c *engine.Ctx) (err error) {
	db, replace := c.Client.DB, false
	for options := args.Options(c.Args(3)); options.More(); {
		switch {
		case options.Flag("replace"):
			replace = true
		case options.Keyword("db", 1):
			if db, err = args.DB(c, options.Next()); err != nil {
				return err
			}
		default:
			return args.ErrSyntax
		}
	}
	if db == c.Client.DB && bytes.Equal(c.Arg(1), c.Arg(2)) {
		return errSameKey
	}

	source := c.Read(c.Arg(1))
	if source == nil {
		return c.Reply.Flag(false)
	}
	target := c.WriteIn(c.Engine.Keyspace.DB(db), c.Arg(2))
	if target.Exists() && !replace {
		return c.Reply.Flag(false)
	}
	target.CopyFrom(source, "copy_to")
	return c.Reply.Flag(true)
}
