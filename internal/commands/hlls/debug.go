package hlls

import (
	"fmt"
	"strings"

	"miniredisd/datatypes/hll"
	"miniredisd/internal/engine"
)

func pfDebug(c *engine.Ctx) error {
	key := c.Write(c.Arg(2))
	if !key.Exists() {
		return engine.Error("ERR The specified key does not exist")
	}
	var e hll.Editor
	if _, err := edit(c, key, &e); err != nil {
		return err
	}
	switch subcommand := c.Arg(1); {
	case engine.Is(subcommand, "encoding"):
		if e.Dense() {
			return c.Reply.Status("dense")
		}
		return c.Reply.Status("sparse")
	case engine.Is(subcommand, "decode"):
		return decode(c, e.HLL)
	case engine.Is(subcommand, "todense"):
		c.Reply.Flag(!e.Dense())
		return makeDense(key, &e)
	case engine.Is(subcommand, "getreg"):
		if err := listRegisters(c, e.HLL); err != nil {
			return err
		}
		return makeDense(key, &e) // Redis does.
	default:
		return fmt.Errorf("ERR Unknown PFDEBUG subcommand '%s'", engine.Shown(subcommand))
	}
}

func makeDense(key *engine.Key, e *hll.Editor) error {
	if e.Dense() {
		return nil
	}
	if err := e.MakeDense(); err != nil {
		return err
	}
	key.Commit(engine.NoEvent)
	return nil
}

func listRegisters(c *engine.Ctx, h hll.HLL) error {
	var registers hll.Registers
	if err := registers.Merge(h); err != nil {
		return err
	}
	c.Reply.Array(len(registers))
	for _, rank := range &registers {
		c.Reply.Int(int(rank))
	}
	return nil
}

func decode(c *engine.Ctx, h hll.HLL) error {
	if h.Dense() {
		return engine.Error("ERR HLL encoding is not sparse")
	}
	runs, err := h.Runs()
	if err != nil {
		return err
	}
	var words []string
	for _, r := range runs {
		switch {
		case r.Rank > 0:
			words = append(words, fmt.Sprintf("v:%d,%d", r.Rank, r.Length))
		case r.Bytes == 1:
			words = append(words, fmt.Sprint("z:", r.Length))
		default:
			words = append(words, fmt.Sprint("Z:", r.Length))
		}
	}
	return c.Reply.BulkString(strings.Join(words, " "))
}

func pfSelfTest(c *engine.Ctx) error {
	if err := hll.SelfTest(c.Engine.Random); err != nil {
		return fmt.Errorf("TESTFAILED %w", err)
	}
	return c.Reply.OK()
}
