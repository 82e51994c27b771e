package hashes

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func expiryCommands() []engine.Command {
	setter := func(name, time, summary string, unit args.TimeUnit) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key " + time + " [NX | XX | GT | LT] " + fieldsSyntax, Since: "7.4.0", Summary: summary,
			Arity: -6, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update), Member: 5,
			Run: func(c *engine.Ctx) error { return hExpire(c, unit) },
		}
	}
	getter := func(name, summary, tips string, unit args.TimeUnit) engine.Command {
		return engine.Command{
			Name: name, Syntax: "key " + fieldsSyntax, Since: "7.4.0", Summary: summary + " Gives -1 if never, and -2 for no field.",
			Arity: -5, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO|spec.Access), Member: 4, Tips: tips,
			Run: func(c *engine.Ctx) error { return hTTL(c, unit) },
		}
	}
	return []engine.Command{
		setter("hexpire", "seconds:int", "Makes fields expire after some seconds.", args.EX),
		setter("hpexpire", "milliseconds:int", "Makes fields expire after some milliseconds.", args.PX),
		setter("hexpireat", "unix-time-seconds:time", "Makes fields expire at a time in seconds.", args.EXAT),
		setter("hpexpireat", "unix-time-milliseconds:time", "Makes fields expire at a time in milliseconds.", args.PXAT),
		getter("httl", "Says in how many seconds fields expire.", unpredictable, args.EX),
		getter("hpttl", "Says in how many milliseconds fields expire.", unpredictable, args.PX),
		getter("hexpiretime", "Says when fields expire, in seconds.", "", args.EXAT),
		getter("hpexpiretime", "Says when fields expire, in milliseconds.", "", args.PXAT),
		{
			Name: "hpersist", Syntax: "key " + fieldsSyntax, Since: "7.4.0",
			Summary: "Stops fields from expiring.",
			Arity:   -5, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update), Member: 4,
			Run: hPersist,
		},
	}
}

// What these commands reply for each field.
const (
	noField    = -2
	noDeadline = -1
	refused    = 0 // by NX, XX, GT or LT
	changed    = 1
	deleted    = 2 // because the deadline has passed
)

// allowDeadlines changes the encoding when Redis does: before it knows if any field is there.
func (e editor) allowDeadlines() {
	if e.Exists() {
		hash.Of(e.Value()).AllowDeadlines()
	}
}

// expire gives a field that exists a deadline or, if that has passed, deletes it.
func (e editor) expire(field []byte, deadline int64) (outcome int) {
	if e.hasPassed(deadline) {
		e.delete(field)
		return deleted
	}
	hash.Of(e.Value()).SetDeadline(field, deadline)
	e.NoteField(field)
	return changed
}

func (e editor) hasPassed(deadline int64) bool { return deadline <= e.c.Horizon }

// expiryEvent names the change that expire makes.
func (e editor) expiryEvent(deadline int64) engine.Event {
	if e.hasPassed(deadline) {
		return "hdel"
	}
	return "hexpire"
}

func hExpire(c *engine.Ctx, unit args.TimeUnit) error {
	e, err := edit(c, nil, fieldsAlone)
	if err != nil {
		return err
	}
	deadline, err := unit.FieldDeadline(c, c.Arg(2))
	if err != nil {
		return err
	}
	fields, condition, err := parseCondition(c.Args(3))
	if err != nil {
		return err
	}

	e.removeExpired(fields, fieldsAlone)
	e.allowDeadlines()
	c.Reply.Array(len(fields))
	var room [16][]byte
	affected := room[:0]
	for _, field := range fields {
		old, found := e.reader().deadline(field)
		if old == hash.Never {
			old = object.NoDeadline
		}
		switch {
		case !found:
			c.Reply.Int(noField)
		case !condition.Allows(old, deadline):
			c.Reply.Int(refused)
		default:
			c.Reply.Int(e.expire(field, deadline))
			affected = append(affected, field)
		}
	}
	e.commitIfAny(len(affected), e.expiryEvent(deadline))
	e.logDeadline(affected, fieldsAlone, deadline)
	return nil
}

func parseCondition(options args.Options) (fields [][]byte, c args.ExpiryCondition, err error) {
	format := listFormat{
		step: fieldsAlone, least: 2,
		cutShort: "ERR FIELDS requires at least numfields and one field argument",
		badCount: "ERR Parameter `numFields` should be greater than 0",
	}
	fields, err = format.parse(&options, func() (bool, error) { return c.Take(&options), nil })
	if several := c.NX && c.XX || c.GT && c.LT || (c.NX || c.XX) && (c.GT || c.LT); several && err == nil {
		err = engine.Error("ERR Multiple condition flags specified")
	}
	return fields, c, err
}

func hTTL(c *engine.Ctx, unit args.TimeUnit) error {
	r, err := read(c)
	if err != nil {
		return err
	}
	fields, err := parseOnlyFields(c)
	if err != nil {
		return err
	}
	c.Reply.Array(len(fields))
	for _, field := range fields {
		switch deadline, found := r.deadline(field); {
		case !found:
			c.Reply.Int(noField)
		case deadline == hash.Never:
			c.Reply.Int(noDeadline)
		default:
			c.Reply.Int64(unit.FieldAmount(c, deadline))
		}
	}
	return nil
}

func hPersist(c *engine.Ctx) error {
	e, fields, err := editOnlyFields(c)
	if err != nil {
		return err
	}
	c.Reply.Array(len(fields))
	anyChanged := false
	for _, field := range fields {
		outcome := e.persist(field)
		c.Reply.Int(outcome)
		anyChanged = anyChanged || outcome == changed
	}
	if anyChanged {
		e.Commit("hpersist")
		e.logPersisted(fields)
	}
	return nil
}

func (e editor) persist(field []byte) (outcome int) {
	switch deadline, found := e.reader().deadline(field); {
	case !found:
		return noField
	case deadline == hash.Never:
		return noDeadline
	default:
		hash.Of(e.Value()).SetDeadline(field, hash.Never)
		e.NoteField(field)
		return changed
	}
}
