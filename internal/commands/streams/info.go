package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

func infoCommands() []engine.Command {
	subcommand := func(command engine.Command, describe func(*engine.Ctx, stream.Stream) error) engine.Command {
		command.Since, command.Flags, command.Keys = "5.0.0", spec.ReadOnly, spec.Key(2, spec.RO|spec.Access)
		command.Run = func(c *engine.Ctx) error {
			s, found, err := readStream(c, c.Arg(2))
			if err != nil {
				return err
			}
			if !found {
				return args.ErrNoSuchKey
			}
			return describe(c, s)
		}
		return command
	}
	return []engine.Command{{
		Name: "xinfo", Since: "5.0.0", Summary: "Describes streams, groups and consumers.", Arity: -2,
		Subcommands: []engine.Command{
			subcommand(engine.Command{
				Name: "stream", Syntax: "key [FULL [COUNT count:int]]", Arity: -3,
				Summary: "Describes a stream, in short or with its entries, groups and consumers.",
			}, describeStream),
			subcommand(engine.Command{
				Name: "groups", Syntax: "key", Arity: 3,
				Summary: "Lists a stream's groups, with how far each has read.",
			}, listGroups),
			subcommand(engine.Command{
				Name: "consumers", Syntax: "key group", Arity: 4, Tips: "nondeterministic_output",
				Summary: "Lists a group's consumers, with what each holds and how long it has been idle.",
			}, listConsumers),
			help.Subcommand("5.0.0"),
		},
	}}
}

func describeStream(c *engine.Ctx, s stream.Stream) (err error) {
	options := args.Options(c.Args(3))
	full, limit := options.Flag("full"), int64(-1)
	if full && len(options) == 2 && options.Flag("count") {
		if limit, err = args.Int(options.Next()); err != nil {
			return err
		}
	}
	if options.More() {
		return help.Misuse(c)
	}
	if limit < 0 {
		limit = 10
	}

	m, history := c.Reply.OpenMap(), s.History()
	m.Field("length").Int(s.Len())
	// Clients know these two by Redis's names. They count our nodes, and the pages of their index.
	m.Field("radix-tree-keys").Int(s.Nodes())
	m.Field("radix-tree-nodes").Int(s.IndexPages())
	writeID(m.Field("last-generated-id"), history.LastID)
	writeID(m.Field("max-deleted-entry-id"), history.MaxDeleted)
	m.Field("entries-added").Int64(int64(history.Added))
	writeID(m.Field("recorded-first-entry-id"), s.First())
	if full {
		writeEntries(m.Field("entries"), s, span{to: stream.MaxID()}, limit)
		m.Field("groups").Array(s.GroupCount())
		for g := range s.Groups {
			describeGroup(c.Reply, g, limit)
		}
	} else {
		m.Field("groups").Int(s.GroupCount())
		writeEntryOrNull(m.Field("first-entry"), s, s.First())
		writeEntryOrNull(m.Field("last-entry"), s, s.Last())
	}
	return m.Close()
}

func writeEntryOrNull(w *resp.Writer, s stream.Stream, id stream.ID) {
	if e, found := s.Get(id); found {
		writeEntry(w, s, e)
	} else {
		w.Null()
	}
}

func describeGroup(w *resp.Writer, g stream.Group, limit int64) {
	w.Map(7)
	w.Field("name").Bulk(g.Name())
	writeProgress(w, g)
	w.Field("pel-count").Int(g.PendingCount())
	rows := openPage(w.Field("pending"), limit)
	g.AscendPending(stream.ID{}, func(p stream.Pending) bool { return writePending(&rows, p, true) })
	rows.Close()
	w.Field("consumers").Array(g.ConsumerCount())
	for consumer := range g.Consumers {
		w.Map(5)
		w.Field("name").Bulk(consumer.Name())
		w.Field("seen-time").Int64(consumer.Activity().Seen)
		w.Field("active-time").Int64(consumer.Activity().Active)
		w.Field("pel-count").Int(consumer.PendingCount())
		rows = openPage(w.Field("pending"), limit)
		consumer.AscendPending(stream.ID{}, func(p stream.Pending) bool { return writePending(&rows, p, false) })
		rows.Close()
	}
}

func writePending(rows *page, p stream.Pending, withOwner bool) (more bool) {
	w := rows.next()
	row := w.OpenArray()
	writeID(row.Next(), p.ID)
	if withOwner {
		row.Next().Bulk(p.Owner.Name())
	}
	row.Next().Int64(p.Time)
	row.Next().Int64(p.Deliveries)
	row.Close()
	return rows.hasRoom()
}

// writeProgress writes three fields of a map.
func writeProgress(w *resp.Writer, g stream.Group) {
	field := func(name string, n int64, known bool) {
		if w.Field(name); known {
			w.Int64(n)
		} else {
			w.Null()
		}
	}
	at := g.Position()
	writeID(w.Field("last-delivered-id"), at.LastID)
	field("entries-read", at.Read, at.Read != stream.Unknown)
	lag, known := g.Lag()
	field("lag", lag, known)
}

func listGroups(c *engine.Ctx, s stream.Stream) error {
	w := c.Reply
	w.Array(s.GroupCount())
	for g := range s.Groups {
		w.Map(6)
		w.Field("name").Bulk(g.Name())
		w.Field("consumers").Int(g.ConsumerCount())
		w.Field("pending").Int(g.PendingCount())
		writeProgress(w, g)
	}
	return nil
}

func listConsumers(c *engine.Ctx, s stream.Stream) error {
	g, found := s.Group(c.Arg(3))
	if !found {
		return errNoGroup(c.Arg(2), c.Arg(3))
	}
	w := c.Reply
	w.Array(g.ConsumerCount())
	for consumer := range g.Consumers {
		activity, inactive := consumer.Activity(), int64(stream.Never)
		if activity.Active != stream.Never {
			inactive = idleSince(activity.Active, now(c))
		}
		w.Map(4)
		w.Field("name").Bulk(consumer.Name())
		w.Field("pending").Int(consumer.PendingCount())
		w.Field("idle").Int64(idleSince(activity.Seen, now(c)))
		w.Field("inactive").Int64(inactive)
	}
	return nil
}
