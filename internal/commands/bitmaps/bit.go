package bitmaps

import (
	"math"

	"miniredisd/datatypes/bitmap"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/object"
)

// parseOffset parses an offset that counts in so many bits, and returns it in single bits.
func parseOffset(c *engine.Ctx, arg []byte, unit int64) (int, error) {
	const most = math.MaxInt64 / 128 // keeps the end of any field from overflowing
	n, ok := number.ParseInt(arg)
	if !ok || n < 0 || n > most || n*unit/8 >= c.MaxString() {
		return 0, engine.Error("ERR bit offset is not an integer or out of range")
	}
	return int(n * unit), nil
}

func getBit(c *engine.Ctx) error {
	offset, err := parseOffset(c, c.Arg(2), 1)
	if err != nil {
		return err
	}
	text, _, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	return c.Reply.Flag(bitmap.Get(text, offset))
}

func setBit(c *engine.Ctx) error {
	offset, err := parseOffset(c, c.Arg(2), 1)
	if err != nil {
		return err
	}
	on := string(c.Arg(3)) == "1"
	if !on && string(c.Arg(3)) != "0" {
		return engine.Error("ERR bit is not an integer or out of range")
	}
	key := c.Write(c.Arg(1))
	if err := key.Expect(object.TypeString); err != nil {
		return err
	}
	text, grew := key.OpenString(bitmap.Size(offset))
	was := bitmap.Set(text, offset, on)
	if grew || was != on {
		key.Commit("setbit")
	}
	return c.Reply.Flag(was)
}
