package bitmaps

import (
	"miniredisd/datatypes/bitmap"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

func parseOp(arg []byte, sources int) (bitmap.Op, error) {
	switch {
	case engine.Is(arg, "and"):
		return bitmap.And, nil
	case engine.Is(arg, "or"):
		return bitmap.Or, nil
	case engine.Is(arg, "xor"):
		return bitmap.Xor, nil
	case !engine.Is(arg, "not"):
		return 0, args.ErrSyntax
	case sources != 1:
		return 0, engine.Error("ERR BITOP NOT must be called with a single source key.")
	}
	return bitmap.Not, nil
}

func bitOp(c *engine.Ctx) error {
	op, err := parseOp(c.Arg(1), c.Argc()-3)
	if err != nil {
		return err
	}
	// The sources stay open, since the text of a number lives in its open key.
	sources, length := make([][]byte, 0, 32), 0
	for _, name := range c.Args(3) {
		text, _, err := c.ReadString(name)
		if err != nil {
			return err
		}
		sources, length = append(sources, text), max(length, len(text))
	}
	if key := c.Write(c.Arg(2)); length == 0 {
		key.Delete("del")
	} else {
		key.BuildString(length, "set", func(text []byte) { op.Combine(text, sources) })
	}
	return c.Reply.Int(length)
}
