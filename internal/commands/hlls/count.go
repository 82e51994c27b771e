package hlls

import (
	"miniredisd/datatypes/hll"
	"miniredisd/internal/engine"
	"miniredisd/object"
)

// read returns a key's HyperLogLog, or nil if there is no such key.
func read(c *engine.Ctx, name []byte) (hll.HLL, error) {
	text, found, err := c.ReadString(name)
	if !found {
		return nil, err
	}
	return hll.Of(text)
}

// edit opens a key's HyperLogLog for changing. If that creates it, the caller must commit.
func edit(c *engine.Ctx, key *engine.Key, e *hll.Editor) (created bool, err error) {
	if created = !key.Exists(); created {
		text, _ := key.OpenString(len(hll.Empty))
		copy(text, hll.Empty)
	}
	if err := key.Expect(object.TypeString); err != nil {
		return false, err
	}
	e.Store, e.MaxSparse = key, c.Engine.Config().HLLSparseMaxBytes
	e.HLL, err = hll.Of(key.Text())
	return created, err
}

func pfAdd(c *engine.Ctx) error {
	var e hll.Editor
	key := c.Write(c.Arg(1))
	created, err := edit(c, key, &e)
	if err != nil {
		return err
	}
	changes := 0
	if created {
		changes++
	}
	for _, element := range c.Args(2) {
		raised, err := e.Add(element)
		if err != nil {
			return err
		}
		if raised {
			changes++
		}
	}
	if changes > 0 {
		e.MarkStale()
		key.CommitMany("pfadd", changes)
	}
	return c.Reply.Flag(changes > 0)
}

func pfCount(c *engine.Ctx) error {
	if c.Argc() > 2 {
		return countUnion(c)
	}
	h, err := read(c, c.Arg(1))
	if err != nil {
		return err
	}
	if h == nil {
		return c.Reply.Int(0)
	}
	count, fresh := h.Cached()
	if !fresh {
		if count, err = h.Count(); err != nil {
			return err
		}
		// The cached count is part of the string, so this read is also a write.
		c.CloseKeys()
		hll.HLL(c.Write(c.Arg(1)).EditString(0, engine.NoEvent)).Cache(count)
	}
	return c.Reply.Int64(count)
}

func countUnion(c *engine.Ctx) error {
	var union hll.Registers
	if _, err := mergeKeys(c, &union); err != nil {
		return err
	}
	return c.Reply.Int64(union.Count())
}

// mergeKeys merges the HyperLogLogs of all the command's keys.
func mergeKeys(c *engine.Ctx, union *hll.Registers) (anyDense bool, err error) {
	for _, name := range c.Args(1) {
		h, err := read(c, name)
		if h != nil {
			anyDense, err = anyDense || h.Dense(), union.Merge(h)
		}
		if err != nil {
			return false, err
		}
		c.CloseKeys()
	}
	return anyDense, nil
}

func pfMerge(c *engine.Ctx) error {
	var union hll.Registers
	anyDense, err := mergeKeys(c, &union)
	if err != nil {
		return err
	}
	var e hll.Editor
	key := c.Write(c.Arg(1))
	if _, err := edit(c, key, &e); err != nil {
		return err
	}
	if err := e.Assign(&union, anyDense); err != nil {
		return err
	}
	key.Commit("pfadd")
	return c.Reply.OK()
}
