package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/object"
)

func xreadgroup(c *engine.Ctx) error {
	var request readRequest
	if err := request.parse(c, true); err != nil {
		return err
	}
	if len(request.keys) > 1 { // A fault in a later stream must leave the earlier ones alone.
		for i := range request.keys {
			if _, err := request.open(c, i); err != nil {
				return err
			}
			c.CloseKeys()
		}
	}

	reply := readReply{w: c.Reply, start: c.Reply.Len()}
	for i, name := range request.keys {
		source, err := request.open(c, i)
		if err != nil {
			return err
		}
		consumer := attend(c, source.key, source.group, request.consumer)
		log := groupLog{c, name, source.group}
		var delivered int64
		if source.after != stream.MaxID() {
			delivered = request.redeliver(reply.next(name), log, consumer, source.after, now(c))
		} else if source.group.Position().LastID.Less(source.group.Stream().Last()) {
			delivered = request.deliver(reply.next(name), log, consumer, now(c))
		}
		if delivered > 0 {
			source.key.Commit(engine.NoEvent)
		}
		c.CloseKeys()
	}
	if reply.streams == 0 && request.blocks {
		return c.Block(engine.Wait{Keys: request.keys, Type: object.TypeStream, OnLoss: true, Timeout: request.timeout})
	}
	return reply.close()
}

// A groupSource is one of the streams that XREADGROUP names.
type groupSource struct {
	key   *engine.Key
	group stream.Group
	after stream.ID // among the consumer's pending entries; the greatest ID asks for new ones
}

func (r *readRequest) open(c *engine.Ctx, i int) (source groupSource, err error) {
	var found bool
	if source.key, source.group, found, err = writeGroup(c, r.keys[i], r.group); err != nil {
		return source, err
	}
	if !found {
		return source, errNoKeyOrGroup(r.keys[i], r.group) + " in XREADGROUP with GROUP option"
	}
	switch id := r.ids[i]; string(id) {
	case ">":
		source.after = stream.MaxID()
	case "$", "+":
		err = engine.Error("ERR The " + string(id) + " ID is meaningless in the context of XREADGROUP: " +
			"you want to read the history of this consumer by specifying a proper ID, or use the > ID to get new messages. " +
			"The " + string(id) + " ID would just return an empty result set.")
	default:
		source.after, err = parseID(id)
	}
	return source, err
}

// deliver gives a consumer entries that its group has not read, and returns how many.
func (r *readRequest) deliver(w *resp.Writer, log groupLog, consumer stream.Consumer, now int64) int64 {
	g, entries := consumer.Group(), openPage(w, r.limit)
	g.Advance(func(e stream.Entry) bool {
		writeEntry(entries.next(), g.Stream(), e)
		if !r.noAck {
			p := stream.Pending{ID: e.ID, Owner: consumer, Time: now, Deliveries: 1}
			g.SetPending(p)
			log.pending(p)
			consumer.Activity().Active = now
		}
		return entries.hasRoom()
	})
	log.position()
	entries.Close()
	return entries.count
}

// redeliver gives a consumer its own pending entries again, and returns how many still exist.
func (r *readRequest) redeliver(w *resp.Writer, log groupLog, consumer stream.Consumer, after stream.ID, now int64) (delivered int64) {
	g, entries := consumer.Group(), openPage(w, r.limit)
	from, _ := after.Next()
	consumer.AscendPending(from, func(p stream.Pending) bool {
		if e, found := g.Stream().Get(p.ID); found {
			writeEntry(entries.next(), g.Stream(), e)
			p.Time = now
			p.Deliveries++
			g.SetPending(p)
			log.pending(p)
			delivered++
		} else {
			entries.next().Array(2)
			writeID(w, p.ID)
			w.NullArray()
		}
		return entries.hasRoom()
	})
	entries.Close()
	return delivered
}
