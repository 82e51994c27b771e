package str

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func rangeCommands() []engine.Command {
	return []engine.Command{{
		Name: "strlen", Syntax: "key", Since: "2.2.0",
		Summary: "Gives the length of a string in bytes.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO),
		Run: strLen,
	}, {
		Name: "getrange", Syntax: "key start:int end:int", Since: "2.4.0",
		Summary: "Reads part of a string. Negative positions count from its end.",
		Arity:   4, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: getRange,
	}, {
		Name: "substr", Syntax: "key start:int end:int", Since: "1.0.0",
		Summary: "Is the old name of GETRANGE.",
		Arity:   4, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: getRange,
	}, {
		Name: "setrange", Syntax: "key offset:int value", Since: "2.2.0",
		Summary: "Overwrites part of a string, padding it with zero bytes if it is too short.",
		Arity:   4, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, spec.RW|spec.Update),
		Run: setRange,
	}, {
		Name: "append", Syntax: "key value", Since: "2.0.0",
		Summary: "Adds to the end of a string, which starts empty.",
		Arity:   3, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Insert),
		Run: appendText,
	}}
}

func strLen(c *engine.Ctx) error {
	text, _, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	return c.Reply.Int(len(text))
}

func getRange(c *engine.Ctx) error {
	span, err := args.ParseRange(c.Arg(2), c.Arg(3))
	if err != nil {
		return err
	}
	text, _, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	from, to := span.InString(len(text))
	return c.Reply.Bulk(text[from:to])
}

func setRange(c *engine.Ctx) error {
	offset, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	if offset < 0 {
		return engine.Error("ERR offset is out of range")
	}
	key, patch := c.Write(c.Arg(1)), c.Arg(3)
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	switch {
	case len(patch) > 0:
		return overwrite(c, key, offset, patch, "setrange")
	case key.Exists():
		return c.Reply.Int(len(key.Text()))
	}
	return c.Reply.Int(0)
}

func appendText(c *engine.Ctx) error {
	key, suffix := c.Write(c.Arg(1)), c.Arg(2)
	if !key.Exists() {
		key.SetString(object.Compact(suffix), object.NoDeadline, "append")
		return c.Reply.Int(len(suffix))
	}
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	return overwrite(c, key, int64(len(key.Text())), suffix, "append")
}

// overwrite puts patch at an offset in the key's string, and replies with the string's length.
func overwrite(c *engine.Ctx, key *engine.Key, offset int64, patch []byte, event engine.Event) error {
	if offset > c.MaxString()-int64(len(patch)) {
		return engine.Error("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	}
	text := key.EditString(int(offset)+len(patch), event)
	copy(text[offset:], patch)
	return c.Reply.Int(len(text))
}
