package bitmaps

import (
	"bytes"

	"miniredisd/datatypes/bitmap"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

type verb uint8

const (
	get verb = iota
	set
	incrBy
)

// A step is one of the operations of a BITFIELD command.
type step struct {
	verb     verb
	overflow bitmap.Overflow
	field    bitmap.Field
	operand  int64
}

func bitFieldKeyFlags(arguments [][]byte) spec.KeyFlags {
	for options := args.Options(arguments[2:]); options.More(); {
		switch {
		case options.Keyword("get", 2):
			options = options[2:]
		case options.Keyword("overflow", 1):
			options.Next()
		default:
			return spec.RW | spec.Access | spec.Update
		}
	}
	return spec.RO | spec.Access
}

func bitField(c *engine.Ctx) error {
	steps, err := parseSteps(c, make([]step, 0, 16))
	if err != nil {
		return err
	}
	length := 0 // that the writes need
	for _, s := range steps {
		if s.verb != get {
			length = max(length, s.field.Size())
		}
	}
	if length == 0 {
		text, _, err := c.ReadString(c.Arg(1))
		if err == nil {
			runSteps(c.Reply, steps, text)
		}
		return err
	}

	if c.Command.Flags&spec.ReadOnly != 0 {
		return engine.Error("ERR BITFIELD_RO only supports the GET subcommand")
	}
	key := c.Write(c.Arg(1))
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	text, grew := key.OpenString(length)
	if changed := runSteps(c.Reply, steps, text); changed || grew {
		key.Commit("setbit")
	}
	return nil
}

// runSteps carries out the steps and replies with their results.
func runSteps(reply *resp.Writer, steps []step, text []byte) (changed bool) {
	reply.Array(len(steps))
	for _, s := range steps {
		old := s.field.Get(text)
		stored, result, ok := old, old, true
		switch s.verb {
		case set:
			stored, ok = s.field.Fit(s.operand, s.overflow)
		case incrBy:
			stored, ok = s.field.Add(old, s.operand, s.overflow)
			result = stored
		}
		if !ok {
			reply.Null()
			continue
		}
		if stored != old {
			s.field.Put(text, stored)
			changed = true
		}
		reply.Int64(result)
	}
	return changed
}

func parseSteps(c *engine.Ctx, steps []step) (_ []step, err error) {
	var s step // Its overflow carries on from one step to the next.
	for options := args.Options(c.Args(2)); options.More(); {
		switch {
		case options.Keyword("get", 2):
			s.verb = get
		case options.Keyword("set", 3):
			s.verb = set
		case options.Keyword("incrby", 3):
			s.verb = incrBy
		case options.Keyword("overflow", 1):
			if s.overflow, err = parseOverflow(options.Next()); err != nil {
				return nil, err
			}
			continue
		default:
			return nil, args.ErrSyntax
		}
		if s.field, err = parseField(c, options.Next(), options.Next()); err == nil && s.verb != get {
			s.operand, err = args.Int(options.Next())
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func parseOverflow(arg []byte) (bitmap.Overflow, error) {
	switch {
	case engine.Is(arg, "wrap"):
		return bitmap.Wrap, nil
	case engine.Is(arg, "sat"):
		return bitmap.Saturate, nil
	case engine.Is(arg, "fail"):
		return bitmap.Fail, nil
	}
	return 0, engine.Error("ERR Invalid OVERFLOW type specified")
}

// parseField parses an encoding such as i16, and an offset in bits or, after a #, in fields.
func parseField(c *engine.Ctx, encoding, offset []byte) (f bitmap.Field, err error) {
	digits, signed := bytes.CutPrefix(encoding, []byte("i"))
	known, widest := signed, int64(64)
	if !signed {
		digits, known = bytes.CutPrefix(encoding, []byte("u"))
		widest = 63
	}
	width, ok := number.ParseInt(digits)
	if !known || !ok || width < 1 || width > widest {
		return f, engine.Error("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
	}
	unit := int64(1)
	if offset, ok = bytes.CutPrefix(offset, []byte("#")); ok {
		unit = width
	}
	f = bitmap.Field{Width: int(width), Signed: signed}
	f.Offset, err = parseOffset(c, offset, unit)
	return f, err
}
