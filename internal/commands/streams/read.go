package streams

import (
	"slices"
	"time"

	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func readCommands() []engine.Command {
	const options, streams = "[COUNT count:int] [BLOCK milliseconds:int]", " STREAMS key [key ...] id [id ...]"
	before := spec.Options{First: 1, WithOperands: []spec.Option{
		{Keyword: "COUNT", Operands: 1}, {Keyword: "BLOCK", Operands: 1}, {Keyword: "GROUP", Operands: 2},
	}}
	return []engine.Command{{
		Name: "xread", Syntax: options + streams, Since: "5.0.0",
		Summary: "Gives the entries of streams after some IDs, and can wait for them.",
		Arity:   -4, Flags: spec.ReadOnly | spec.Blocking, Keys: spec.KeysAfter("STREAMS", 1, spec.RO|spec.Access).Among(before),
		Run: xread,
	}, {
		Name: "xreadgroup", Syntax: "GROUP group consumer " + options + " [NOACK]" + streams, Since: "5.0.0",
		Summary: "Gives a consumer entries that its group has not read, or those that it holds, and can wait.",
		Arity:   -7, Flags: spec.Write | spec.Blocking, Keys: spec.KeysAfter("STREAMS", 4, spec.RO|spec.Access).Among(before),
		Member: 2,
		Run:    xreadgroup,
	}}
}

// A readRequest is the arguments of XREAD or XREADGROUP.
type readRequest struct {
	keys, ids [][]byte
	limit     int64
	blocks    bool
	timeout   time.Duration

	grouped, noAck  bool
	group, consumer []byte
}

func (r *readRequest) parse(c *engine.Ctx, forGroup bool) (err error) {
	groupOnly := func(option string) error {
		if forGroup {
			return nil
		}
		return engine.Error("ERR The " + option + " option is only supported by XREADGROUP. You called XREAD instead.")
	}
	for options := args.Options(c.Args(1)); err == nil; {
		switch {
		case options.Keyword("streams", 1):
			return r.takeStreams(options, forGroup)
		case options.Keyword("count", 1):
			r.limit, err = args.Int(options.Next())
		case options.Keyword("block", 1):
			r.blocks = true
			r.timeout, err = args.TimeoutMillis(c, options.Next())
		case options.Keyword("group", 2):
			r.grouped, r.group, r.consumer, err = true, options.Next(), options.Next(), groupOnly("GROUP")
		case options.Flag("noack"):
			r.noAck, err = true, groupOnly("NOACK")
		default:
			err = args.ErrSyntax
		}
	}
	return err
}

func (r *readRequest) takeStreams(rest [][]byte, forGroup bool) error {
	switch odd := len(rest)%2 != 0; {
	case odd && forGroup:
		return engine.Error("ERR Unbalanced 'xreadgroup' list of streams: for each stream key an ID or '>' must be specified.")
	case odd:
		return engine.Error("ERR Unbalanced 'xread' list of streams: for each stream key an ID, '+', or '$' must be specified.")
	case forGroup && !r.grouped:
		return engine.Error("ERR Missing GROUP option for XREADGROUP")
	}
	r.keys, r.ids = rest[:len(rest)/2], rest[len(rest)/2:]
	return nil
}

// A readReply has an element for each stream that gave something: a pair in RESP2, and a key and
// value of a map in RESP3.
type readReply struct {
	w              *resp.Writer
	start, streams int
}

// next starts a stream's element, and returns the Writer to write its entries to.
func (r *readReply) next(key []byte) *resp.Writer {
	r.streams++
	if !r.w.RESP3 {
		r.w.Array(2)
	}
	r.w.Bulk(key)
	return r.w
}

func (r *readReply) close() error {
	if r.streams == 0 {
		return r.w.NullArray()
	}
	r.w.Prepend(r.start, func() {
		if r.w.RESP3 {
			r.w.Map(r.streams)
		} else {
			r.w.Array(r.streams)
		}
	})
	return nil
}

func xread(c *engine.Ctx) error {
	var request readRequest
	if err := request.parse(c, false); err != nil {
		return err
	}
	reply := readReply{w: c.Reply, start: c.Reply.Len()}
	for i, name := range request.keys {
		s, found, err := readStream(c, name)
		if err != nil {
			return err
		}
		var last stream.ID
		if found {
			last = s.Last()
		}
		after, err := parseCursor(request.ids[i], last)
		if err != nil {
			return err
		}
		if after.Less(last) {
			from, _ := after.Next()
			writeEntries(reply.next(name), s, span{from: from, to: last}, request.limit)
		}
		c.CloseKeys()
	}
	if reply.streams == 0 && request.blocks {
		return c.Block(engine.Wait{Keys: request.keys, Type: object.TypeStream, Timeout: request.timeout, Args: request.pinned(c)})
	}
	return reply.close()
}

// parseCursor returns the ID to read after, in a stream whose newest entry is last.
func parseCursor(arg []byte, last stream.ID) (stream.ID, error) {
	switch string(arg) {
	case "$":
		return last, nil
	case "+":
		if previous, ok := last.Previous(); ok {
			return previous, nil
		}
		return last, nil
	case ">":
		return last, engine.Error("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")
	}
	return parseID(arg)
}

// pinned returns the arguments with each `$` replaced by the ID that it stands for now. Otherwise
// the entry that ends the wait would count as old.
func (r *readRequest) pinned(c *engine.Ctx) [][]byte {
	all := slices.Clone(c.Args(0))
	ids := all[len(all)-len(r.ids):]
	for i, id := range ids {
		if string(id) != "$" {
			continue
		}
		var last stream.ID
		if o := c.Peek(c.DB(), r.keys[i]); o != nil {
			last = stream.Of(o.Value()).History().LastID
		}
		ids[i] = last.Text(new(stream.IDText))
		c.CloseKeys()
	}
	return all
}
