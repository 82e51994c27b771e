package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

func pendingCommands() []engine.Command {
	return []engine.Command{{
		Name: "xack", Syntax: "key group id [id ...]", Since: "5.0.0",
		Summary: "Tells a group that entries have been dealt with, so that they cease to be pending.",
		Arity:   -4, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update), Member: 2,
		Run: xack,
	}, {
		Name: "xpending", Syntax: "key group [[IDLE min-idle-time:int] start end count:int [consumer]]", Since: "5.0.0",
		Summary: "Sums up or lists the entries that a group has delivered and that are not acknowledged.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access), Tips: "nondeterministic_output",
		Run: xpending,
	}}
}

func xack(c *engine.Ctx) error {
	key, g, found, err := writeGroup(c, c.Arg(1), c.Arg(2))
	if err != nil {
		return err
	}
	if !found {
		return c.Reply.Int(0)
	}
	return removeEach(c, key, c.Args(3), engine.NoEvent, g.Ack)
}

// A pendingQuery is the arguments of the long form of XPENDING.
type pendingQuery struct {
	minIdle, limit int64
	from, to       stream.ID
	consumer       [][]byte // one name, or none
}

func (q *pendingQuery) parse(options args.Options) (err error) {
	if len(options) < 3 || len(options) > 6 {
		return args.ErrSyntax
	}
	if options.Flag("idle") {
		if q.minIdle, err = args.Int(options.Next()); err != nil {
			return err
		}
		if len(options) < 3 {
			return args.ErrSyntax
		}
	}
	if q.limit, err = args.Int(options[2]); err != nil {
		return err
	}
	q.consumer = options[3:]
	q.from, q.to, err = parseRange(options[0], options[1])
	return err
}

func xpending(c *engine.Ctx) error {
	var query pendingQuery
	if c.Argc() > 3 {
		if err := query.parse(c.Args(3)); err != nil {
			return err
		}
	}
	s, found, err := readStream(c, c.Arg(1))
	if err != nil {
		return err
	}
	var g stream.Group
	if found {
		g, found = s.Group(c.Arg(2))
	}
	switch {
	case !found:
		return errNoKeyOrGroup(c.Arg(1), c.Arg(2))
	case c.Argc() == 3:
		return sumUpPending(c.Reply, g)
	case query.limit <= 0:
		return c.Reply.Array(0)
	}
	return query.list(c.Reply, g, now(c))
}

func sumUpPending(w *resp.Writer, g stream.Group) error {
	w.Array(4)
	w.Int(g.PendingCount())
	if g.PendingCount() == 0 {
		w.Null()
		w.Null()
		return w.NullArray()
	}
	first, last := g.PendingBounds()
	writeID(w, first)
	writeID(w, last)
	owners := w.OpenArray()
	for consumer := range g.Consumers {
		if held := consumer.PendingCount(); held > 0 {
			owners.Next().Array(2)
			w.Bulk(consumer.Name())
			w.BulkInt(int64(held))
		}
	}
	return owners.Close()
}

func (q *pendingQuery) list(w *resp.Writer, g stream.Group, now int64) error {
	rows := openPage(w, q.limit)
	write := func(p stream.Pending) bool {
		if q.to.Less(p.ID) {
			return false
		}
		if idle := idleSince(p.Time, now); idle >= q.minIdle {
			rows.next().Array(4)
			writeID(w, p.ID)
			w.Bulk(p.Owner.Name())
			w.Int64(idle)
			w.Int64(p.Deliveries)
		}
		return rows.hasRoom()
	}
	if len(q.consumer) == 0 {
		g.AscendPending(q.from, write)
	} else if consumer, found := g.Consumer(q.consumer[0]); found {
		consumer.AscendPending(q.from, write)
	}
	return rows.Close()
}

// idleSince returns the milliseconds since a time. The clock may have gone back.
func idleSince(then, now int64) int64 { return max(now-then, 0) }
