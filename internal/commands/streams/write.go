package streams

import (
	"bytes"

	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func writeCommands() []engine.Command {
	return []engine.Command{{
		Name: "xadd", Syntax: `key [NOMKSTREAM] [` + trimSyntax + `] <"*" | id> field value [field value ...]`, Since: "5.0.0",
		Summary: "Appends an entry to a stream, and may trim the oldest.",
		Arity:   -5, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update),
		Tips: "nondeterministic_output",
		Run:  xadd,
	}, {
		Name: "xtrim", Syntax: "key " + trimSyntax, Since: "5.0.0",
		Summary: "Removes the oldest entries of a stream, down to a length or up to an ID.",
		Arity:   -4, Flags: spec.Write, Keys: spec.Key(1, spec.RW|spec.Delete), Tips: "nondeterministic_output",
		Run: xtrim,
	}, {
		Name: "xdel", Syntax: "key id [id ...]", Since: "5.0.0",
		Summary: "Removes entries from a stream by ID.",
		Arity:   -3, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Delete),
		Run: xdel,
	}, {
		Name: "xsetid", Syntax: "key last-id [ENTRIESADDED entries-added:int] [MAXDELETEDID max-deleted-id]", Since: "5.0.0",
		Summary: "Sets what a stream remembers of its past, such as its last ID.",
		Arity:   -3, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update),
		Run: xsetid,
	}}
}

// A newID is the ID that XADD is given: `*`, `ms-*` or a whole one.
type newID struct {
	stream.ID
	autoMs, autoSeq bool
}

func (n *newID) parse(arg []byte) (err error) {
	ms, autoSeq := bytes.CutSuffix(arg, []byte("-*"))
	if autoSeq && bytes.IndexByte(ms, '-') >= 0 {
		return errInvalidID
	}
	n.autoSeq = autoSeq
	n.ID, err = parseID(ms)
	return err
}

// after returns the ID to use in a stream with a last ID.
func (n *newID) after(last stream.ID, now int64) (stream.ID, error) {
	next, ok := last.Next()
	id := n.ID
	switch {
	case !ok:
		return id, engine.Error("ERR The stream has exhausted the last possible ID, unable to add more items")
	case n.autoMs:
		if id.Ms = uint64(max(now, 0)); id.Ms <= last.Ms {
			id = next // The clock has not moved, or has gone back.
		}
	case n.autoSeq && id.Ms == next.Ms:
		id = next
	}
	if !last.Less(id) {
		return id, engine.Error("ERR The ID specified in XADD is equal or smaller than the target stream top item")
	}
	return id, nil
}

type addRequest struct {
	trim      trimOptions
	mustExist bool
	id        newID
	fields    [][]byte
}

func (r *addRequest) parse(c *engine.Ctx) (err error) {
	options := args.Options(c.Args(2))
	for hasID := false; options.More() && !hasID && err == nil; {
		var taken bool
		if string(options[0]) == "*" {
			options.Next()
			r.id.autoMs, hasID = true, true
		} else if options.Flag("nomkstream") {
			r.mustExist = true
		} else if taken, err = r.trim.take(&options); !taken {
			hasID, err = true, r.id.parse(options.Next())
		}
	}
	if err == nil {
		err = r.trim.settle(c, false)
	}
	r.fields = options
	switch {
	case err != nil:
		return err
	case len(r.fields) == 0 || len(r.fields)%2 != 0:
		return c.Command.ArityError()
	case r.id == newID{}:
		return engine.Error("ERR The ID specified in XADD must be greater than 0-0")
	case stream.TextSize(r.fields) > stream.MaxEntryBytes:
		return engine.Error("ERR Elements are too large to be stored")
	}
	return nil
}

func xadd(c *engine.Ctx) error {
	var request addRequest
	if err := request.parse(c); err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeStream)
	if err != nil {
		return err
	}
	if request.mustExist && !key.Exists() {
		return c.Reply.Null()
	}
	s := stream.Of(key.OrCreate())
	id, err := request.id.after(s.History().LastID, now(c))
	if err != nil {
		return err
	}
	config := c.Engine.Config()
	s.Add(id, request.fields, stream.NodeLimits{Entries: config.StreamNodeMaxEntries, Bytes: config.StreamNodeMaxBytes})
	key.Commit("xadd")
	trimmed := request.trim.apply(key) > 0
	if trimmed {
		key.CommitMany("xtrim", 0) // Redis counts the addition alone.
	}
	if c.Logging() {
		form := c.Log("XADD").Args(key.Name())
		if trimmed {
			logTrim(form, key)
		}
		addID(form, id).Args(request.fields...)
	}
	writeID(c.Reply, id)
	return nil
}

func xtrim(c *engine.Ctx) error {
	var trim trimOptions
	for options := args.Options(c.Args(2)); options.More(); {
		if taken, err := trim.take(&options); err != nil {
			return err
		} else if !taken {
			return args.ErrSyntax
		}
	}
	if err := trim.settle(c, true); err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeStream)
	if err != nil {
		return err
	}
	removed := trim.apply(key)
	if removed > 0 {
		key.CommitMany("xtrim", removed)
		if c.Logging() {
			logTrim(c.Log("XTRIM").Args(key.Name()), key)
		}
	}
	return c.Reply.Int(removed)
}

func xdel(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeStream)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return c.Reply.Int(0)
	}
	return removeEach(c, key, c.Args(2), "xdel", stream.Of(key.Value()).Delete)
}

// removeEach calls remove for each of some IDs, if all are valid, and replies with how many went.
func removeEach(c *engine.Ctx, key *engine.Key, texts [][]byte, event engine.Event, remove func(stream.ID) bool) error {
	ids, err := parseIDs(texts, new(idRoom))
	if err != nil {
		return err
	}
	removed := 0
	for _, id := range ids {
		if remove(id) {
			removed++
		}
	}
	if removed > 0 {
		key.CommitMany(event, removed)
	}
	return c.Reply.Int(removed)
}

// parseHistory parses the arguments of XSETID.
func parseHistory(options args.Options) (h stream.History, addedGiven bool, err error) {
	h.LastID, err = parseID(options.Next())
	for options.More() && err == nil {
		switch {
		case options.Keyword("entriesadded", 1):
			var added int
			added, err = parseCount(options.Next(), "ERR entries_added must be positive")
			h.Added, addedGiven = uint64(added), true
		case options.Keyword("maxdeletedid", 1):
			if h.MaxDeleted, err = parseID(options.Next()); err == nil && h.LastID.Less(h.MaxDeleted) {
				err = engine.Error("ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
			}
		default:
			err = args.ErrSyntax
		}
	}
	return h, addedGiven, err
}

func xsetid(c *engine.Ctx) error {
	history, addedGiven, err := parseHistory(c.Args(2))
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeStream)
	if err != nil {
		return err
	}
	if !key.Exists() {
		return args.ErrNoSuchKey
	}
	s := stream.Of(key.Value())
	old := s.History()
	switch {
	case history.LastID.Less(old.MaxDeleted):
		return engine.Error("ERR The ID specified in XSETID is smaller than current max_deleted_entry_id")
	case history.LastID.Less(s.Last()):
		return engine.Error("ERR The ID specified in XSETID is smaller than the target stream top item")
	case !addedGiven:
		history.Added = old.Added
	case history.Added < uint64(s.Len()):
		return engine.Error("ERR The entries_added specified in XSETID is smaller than the target stream length")
	}
	if history.MaxDeleted.IsZero() {
		history.MaxDeleted = old.MaxDeleted
	}
	s.SetHistory(history)
	key.Commit("xsetid")
	return c.Reply.OK()
}
