package blooms

import (
	"fmt"
	"slices"

	"miniredisd/datatypes/bloom"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func queryCommands() []engine.Command {
	return []engine.Command{{
		Name: "bf.exists", Syntax: "key item", Since: "1.0.0",
		Summary: "Says whether an item may have been added to a Bloom filter. No is certain, and yes is likely.",
		Arity:   3, Flags: read, Keys: spec.Key(1, reads), Member: 2,
		Run: exists,
	}, {
		Name: "bf.mexists", Syntax: "key item [item ...]", Since: "1.0.0",
		Summary: "Is BF.EXISTS for several items.",
		Arity:   -3, Flags: read, Keys: spec.Key(1, reads), Member: 2,
		Run: existSeveral,
	}, {
		Name: "bf.card", Syntax: "key", Since: "2.4.4",
		Summary: "Counts the items that a Bloom filter has taken as new.",
		Arity:   2, Flags: read, Keys: spec.Key(1, reads),
		Run: collection.Len(object.TypeBloom),
	}, {
		Name: "bf.info", Syntax: "key [CAPACITY | SIZE | FILTERS | ITEMS | EXPANSION]", Since: "1.0.0",
		Summary: "Gives the figures of a Bloom filter, or one of them.",
		Arity:   -2, Flags: read, Keys: spec.Key(1, reads),
		Run: info,
	}, {
		Name: "bf.debug", Syntax: "key", Since: "1.0.0",
		Summary: "Describes each part of a Bloom filter.",
		Arity:   2, Flags: read, Keys: spec.Key(1, reads),
		Run: debug,
	}}
}

// exists takes a key of another type for an empty filter, as RedisBloom does.
func exists(c *engine.Ctx) error {
	v, _ := c.ReadCollection(c.Arg(1), object.TypeBloom)
	for _, item := range c.Args(2) {
		c.Reply.Bool(v != nil && bloom.Of(v).Contains(item))
	}
	return nil
}

func existSeveral(c *engine.Ctx) error {
	c.Reply.Array(c.Argc() - 2)
	return exists(c)
}

// readChain reads the command's key, which must exist.
func readChain(c *engine.Ctx) (bloom.Chain, error) {
	v, err := c.ReadCollection(c.Arg(1), object.TypeBloom)
	if v == nil && err == nil {
		err = errNotFound
	}
	return bloom.Of(v), err
}

// A figure is one line of BF.INFO.
type figure struct {
	keyword, label string
	value          int64
	absent         bool
}

func figuresOf(chain bloom.Chain) [5]figure {
	// The size counts headers as large as RedisBloom's. MEMORY USAGE gives the size here.
	const chainHeader, filterHeader = 32, 64
	filters := int64(len(chain.Filters()))
	expansion, scales := chain.Expansion()
	return [...]figure{
		{keyword: "capacity", label: "Capacity", value: chain.Capacity()},
		{keyword: "size", label: "Size", value: chainHeader + filters*filterHeader + chain.Bytes()},
		{keyword: "filters", label: "Number of filters", value: filters},
		{keyword: "items", label: "Number of items inserted", value: int64(chain.Len())},
		{keyword: "expansion", label: "Expansion rate", value: int64(expansion), absent: !scales},
	}
}

func info(c *engine.Ctx) error {
	if c.Argc() > 3 {
		return c.Command.ArityError()
	}
	chain, err := readChain(c)
	if err != nil {
		return err
	}
	all := figuresOf(chain)
	figures := all[:]
	if c.Argc() == 3 {
		figures = slices.DeleteFunc(figures, func(f figure) bool { return !engine.Is(c.Arg(2), f.keyword) })
		if len(figures) == 0 {
			return engine.Error("Invalid information value")
		}
	}

	labelled := len(figures) > 1 || c.Reply.RESP3
	if labelled {
		c.Reply.Map(len(figures))
	} else {
		c.Reply.Array(1)
	}
	for _, f := range figures {
		if labelled {
			c.Reply.Status(f.label)
		}
		if f.absent {
			c.Reply.Null()
		} else {
			c.Reply.Int64(f.value)
		}
	}
	return nil
}

func debug(c *engine.Ctx) error {
	chain, err := readChain(c)
	if err != nil {
		return err
	}
	c.Reply.Array(1 + len(chain.Filters()))
	c.Reply.BulkString(fmt.Sprint("size:", chain.Len()))
	for _, f := range chain.Filters() {
		c.Reply.BulkString(fmt.Sprintf("bytes:%d bits:%d hashes:%d hashwidth:64 capacity:%d size:%d ratio:%.6g",
			f.Bytes, 8*f.Bytes, f.Hashes, f.Capacity, f.Items, f.ErrorRate))
	}
	return nil
}
