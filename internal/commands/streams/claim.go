package streams

import (
	"math"

	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

func claimCommands() []engine.Command {
	const common = "key group consumer min-idle-time "
	return []engine.Command{{
		Name: "xclaim", Since: "5.0.0",
		Syntax: common + "id [id ...] [IDLE ms:int] [TIME unix-time-milliseconds:time] [RETRYCOUNT count:int] " +
			"[FORCE] [JUSTID] [LASTID lastid]",
		Summary: "Hands pending entries to another consumer, if they have waited long enough.",
		Arity:   -6, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update), Member: 2,
		Tips: "nondeterministic_output",
		Run:  xclaim,
	}, {
		Name: "xautoclaim", Syntax: common + "start [COUNT count:int] [JUSTID]", Since: "6.2.0",
		Summary: "Scans for pending entries that have waited long enough, and hands them to a consumer.",
		Arity:   -6, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Delete), Member: 2,
		Tips: "nondeterministic_output",
		Run:  xautoclaim,
	}}
}

// A claim is the terms on which entries change hands.
type claim struct {
	consumer     stream.Consumer
	log          groupLog
	now, minIdle int64
	time         int64 // to record as that of their delivery
	deliveries   int64 // to record, unless negative
	justID       bool
}

func newClaim(c *engine.Ctx, command string) (cl claim, err error) {
	cl = claim{now: now(c), time: now(c), deliveries: -1}
	if cl.minIdle, err = args.Int(c.Arg(4)); err != nil {
		return cl, engine.Error("ERR Invalid min-idle-time argument for " + command)
	}
	return cl, nil
}

func (cl *claim) isDue(p stream.Pending) bool { return idleSince(p.Time, cl.now) >= cl.minIdle }

// take gives an entry to the consumer, and writes it.
func (cl *claim) take(w *resp.Writer, p stream.Pending, e stream.Entry) {
	g := cl.consumer.Group()
	p.Owner, p.Time = cl.consumer, cl.time
	if cl.deliveries >= 0 {
		p.Deliveries = cl.deliveries
	} else if !cl.justID {
		p.Deliveries++
	}
	g.SetPending(p)
	cl.log.pending(p)
	cl.consumer.Activity().Active = cl.now
	if cl.justID {
		writeID(w, p.ID)
	} else {
		writeEntry(w, g.Stream(), e)
	}
}

// claimedGroup opens the group that a claim is made in.
func claimedGroup(c *engine.Ctx) (*engine.Key, stream.Group, error) {
	key, g, found, err := writeGroup(c, c.Arg(1), c.Arg(2))
	if err == nil && !found {
		err = errNoKeyOrGroup(c.Arg(1), c.Arg(2))
	}
	return key, g, err
}

// parseOptions parses what follows the IDs of XCLAIM.
func (cl *claim) parseOptions(options args.Options) (force bool, lastID stream.ID, err error) {
	number := func(option string) int64 {
		n, invalid := args.Int(options.Next())
		if invalid != nil {
			err = engine.Error("ERR Invalid " + option + " option argument for XCLAIM")
		}
		return n
	}
	for options.More() && err == nil {
		switch {
		case options.Flag("force"):
			force = true
		case options.Flag("justid"):
			cl.justID = true
		case options.Keyword("idle", 1):
			cl.time = cl.now - number("IDLE")
		case options.Keyword("time", 1):
			cl.time = number("TIME")
		case options.Keyword("retrycount", 1):
			cl.deliveries = number("RETRYCOUNT")
		case options.Keyword("lastid", 1):
			lastID, err = parseID(options.Next())
		default:
			err = engine.Error("ERR Unrecognized XCLAIM option '" + engine.Shown(options.Next()) + "'")
		}
	}
	if cl.time < 0 || cl.time > cl.now { // The client's clock may differ from ours.
		cl.time = cl.now
	}
	return force, lastID, err
}

func xclaim(c *engine.Ctx) error {
	key, g, err := claimedGroup(c)
	if err != nil {
		return err
	}
	cl, err := newClaim(c, "XCLAIM")
	if err != nil {
		return err
	}
	ids, _ := parseIDs(c.Args(5), new(idRoom)) // The options start at the first that is not an ID.
	force, lastID, err := cl.parseOptions(c.Args(5 + len(ids)))
	if err != nil {
		return err
	}

	cl.log = groupLog{c, key.Name(), g}
	changes := 0
	if at := g.Position(); at.LastID.Less(lastID) {
		at.LastID, changes = lastID, 1
		g.SetPosition(at)
		cl.log.position()
	}
	cl.consumer = attend(c, key, g, c.Arg(3))
	claimed := c.Reply.OpenArray()
	for _, id := range ids {
		e, exists := g.Stream().Get(id)
		switch p, pending := g.Pending(id); {
		case pending && !exists:
			g.Ack(id)
			cl.log.dropped(id)
		case pending && cl.isDue(p):
			cl.take(claimed.Next(), p, e)
		case !pending && exists && force:
			cl.take(claimed.Next(), stream.Pending{ID: id, Deliveries: 1}, e)
		default:
			continue
		}
		changes++
	}
	if changes > 0 {
		key.CommitMany(engine.NoEvent, changes)
	}
	return claimed.Close()
}

// XAUTOCLAIM looks at no more than this many pending entries for each that it may return.
const attemptsPerEntry = 10

// parseScan parses what follows the idle time of XAUTOCLAIM.
func (cl *claim) parseScan(options args.Options) (from stream.ID, limit int64, err error) {
	limit = 100
	from, err = parseStart(options.Next())
	for options.More() && err == nil {
		switch {
		case options.Keyword("count", 1):
			if limit, err = args.IntBetween(options.Next(), 1, math.MaxInt64/16); err != nil {
				err = engine.Error("ERR COUNT must be > 0")
			}
		case options.Flag("justid"):
			cl.justID = true
		default:
			err = args.ErrSyntax
		}
	}
	return from, limit, err
}

func xautoclaim(c *engine.Ctx) error {
	cl, err := newClaim(c, "XAUTOCLAIM")
	if err != nil {
		return err
	}
	from, limit, err := cl.parseScan(c.Args(5))
	if err != nil {
		return err
	}
	key, g, err := claimedGroup(c)
	if err != nil {
		return err
	}

	cl.consumer, cl.log = attend(c, key, g, c.Arg(3)), groupLog{c, key.Name(), g}
	w, start := c.Reply, c.Reply.Len()
	claimed, gone := w.OpenArray(), new(idRoom)[:0]
	var cursor stream.ID
	left, attempts := limit, limit*attemptsPerEntry
	g.AscendPending(from, func(p stream.Pending) bool {
		if left == 0 || attempts == 0 {
			cursor = p.ID
			return false
		}
		attempts--
		if e, exists := g.Stream().Get(p.ID); !exists {
			gone = append(gone, p.ID)
			left--
		} else if cl.isDue(p) {
			cl.take(claimed.Next(), p, e)
			left--
		}
		return true
	})
	claimed.Close()
	w.Prepend(start, func() {
		w.Array(3)
		writeID(w, cursor)
	})
	w.Array(len(gone))
	for _, id := range gone {
		g.Ack(id)
		cl.log.dropped(id)
		writeID(w, id)
	}
	if left < limit {
		key.CommitMany(engine.NoEvent, int(limit-left))
	}
	return nil
}
