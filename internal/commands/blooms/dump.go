package blooms

import (
	"miniredisd/datatypes/bloom"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// afterHeader is the iterator that comes with the header. The one that comes with a chunk is that
// much more than the offset of the chunk's end.
const afterHeader = 1

func dumpCommands() []engine.Command {
	return []engine.Command{{
		Name: "bf.scandump", Syntax: "key iterator:int", Since: "1.0.0",
		Summary: "Gives the next iterator and a piece of a Bloom filter. The iterator is 0 at the start and at the end.",
		Arity:   3, Flags: read, Keys: spec.Key(1, reads),
		Run: scanDump,
	}, {
		Name: "bf.loadchunk", Syntax: "key iterator:int data", Since: "1.0.0",
		Summary: "Rebuilds a Bloom filter from the replies of BF.SCANDUMP, one at a time.",
		Arity:   4, Flags: write, Keys: spec.Key(1, spec.RW|spec.Update),
		Run: loadChunk,
	}}
}

func scanDump(c *engine.Ctx) error {
	chain, err := readChain(c)
	if err != nil {
		return err
	}
	iterator, ok := number.ParseInt(c.Arg(2))
	if !ok {
		return engine.Error("Second argument must be numeric")
	}
	var piece []byte
	if iterator == 0 {
		piece, iterator = chain.Header(), afterHeader
	} else if piece = chain.Chunk(iterator - afterHeader); len(piece) > 0 {
		iterator += int64(len(piece))
	} else {
		iterator = 0
	}
	c.Reply.Array(2)
	c.Reply.Int64(iterator)
	return c.Reply.Bulk(piece)
}

func loadChunk(c *engine.Ctx) error {
	iterator, ok := number.ParseInt(c.Arg(2))
	if !ok {
		return engine.Error("ERR Second argument must be numeric")
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeBloom)
	if err != nil {
		return err
	}
	switch piece := c.Arg(3); {
	case key.Exists():
		err = bloom.Of(key.Value()).LoadChunk(max(iterator, 0)-afterHeader-int64(len(piece)), piece)
	case iterator == afterHeader:
		err = bloom.Of(key.OrCreate()).LoadHeader(piece)
	default:
		err = errNotFound
	}
	if err != nil {
		return err
	}
	key.Commit(engine.NoEvent)
	return c.Reply.OK()
}
