package bitmaps

import (
	"miniredisd/datatypes/bitmap"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

// A span is the arguments [start [end [BYTE | BIT]]].
type span struct {
	args.Range
	unit int // in bits
}

func parseSpan(arguments [][]byte) (s span, err error) {
	s = span{Range: args.Range{End: -1}, unit: 8}
	if len(arguments) > 3 {
		return s, args.ErrSyntax
	}
	if len(arguments) > 0 {
		s.Start, err = args.Int(arguments[0])
	}
	if len(arguments) > 2 && err == nil {
		s.unit, err = parseUnit(arguments[2])
	}
	if len(arguments) > 1 && err == nil {
		s.End, err = args.Int(arguments[1])
	}
	return s, err
}

func parseUnit(arg []byte) (bits int, err error) {
	switch {
	case engine.Is(arg, "bit"):
		return 1, nil
	case engine.Is(arg, "byte"):
		return 8, nil
	}
	return 0, args.ErrSyntax
}

func (s span) unitsIn(text []byte) int { return 8 * len(text) / s.unit }

// bitsIn returns the span as the bounds of a slice of a string's bits.
func (s span) bitsIn(text []byte) (from, to int) {
	from, to = s.InString(s.unitsIn(text))
	return from * s.unit, to * s.unit
}

func bitCount(c *engine.Ctx) error {
	if c.Argc() == 3 {
		return args.ErrSyntax
	}
	if c.Argc() == 5 {
		if _, err := args.Int(c.Arg(3)); err != nil {
			return err // Unlike BITPOS, it judges the end before the unit.
		}
	}
	s, err := parseSpan(c.Args(2))
	if err != nil {
		return err
	}
	text, _, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	from, to := s.bitsIn(text)
	return c.Reply.Int(bitmap.Count(text, from, to))
}

func bitPos(c *engine.Ctx) error {
	bit, err := args.Int(c.Arg(2))
	if err != nil {
		return err
	}
	if bit != 0 && bit != 1 {
		return engine.Error("ERR The bit argument must be 1 or 0.")
	}
	s, err := parseSpan(c.Args(3))
	if err != nil {
		return err
	}
	text, found, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	if !found {
		return c.Reply.Int64(-bit) // It is all zeros: the first is at 0, and there is no 1.
	}

	// Unlike BITCOUNT, it takes two positions before the string as its start in either order.
	s.Start = max(s.Start, -int64(s.unitsIn(text)))
	s.End = max(s.End, -int64(s.unitsIn(text)))
	from, to := s.bitsIn(text)
	offset := bitmap.Find(text, from, to, bit == 1)
	if openEnded := c.Argc() < 5; offset < 0 && bit == 0 && openEnded && from < to {
		offset = to // the first of the zeros that follow every string
	}
	return c.Reply.Int(offset)
}
