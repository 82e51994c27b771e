package hashes

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// These read or write fields and, in the same step, change how long they live.
func combinedCommands() []engine.Command {
	const times = "EX seconds:int | PX milliseconds:int | EXAT unix-time-seconds:time | PXAT unix-time-milliseconds:time"
	return []engine.Command{{
		Name: "hgetdel", Syntax: "key " + fieldsSyntax, Since: "8.0.0",
		Summary: "Reads fields and takes them out of the hash.",
		Arity:   -5, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Delete), Member: 4,
		Run: hGetDel,
	}, {
		Name: "hgetex", Syntax: "key [" + times + " | PERSIST] " + fieldsSyntax, Since: "8.0.0",
		Summary: "Reads fields and changes when they expire.",
		Arity:   -5, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update), Member: 6,
		Run: hGetEx,
	}, {
		Name: "hsetex", Since: "8.0.0",
		Syntax:  "key [FNX | FXX] [" + times + " | KEEPTTL] FIELDS numfields:int field value [field value ...]",
		Summary: "Stores fields with an expiry. With FNX none of them may exist yet, and with FXX all must.",
		Arity:   -6, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Update), Member: 6,
		Run: hSetEx,
	}}
}

func hGetDel(c *engine.Ctx) error {
	e, fields, err := editOnlyFields(c)
	if err != nil {
		return err
	}
	c.Reply.Array(len(fields))
	removed := 0
	for _, field := range fields {
		c.Reply.BulkOrNull(e.reader().get(field))
		if e.delete(field) {
			removed++
		}
	}
	e.commitIfAny(removed, "hdel")
	e.logDelete(fields, fieldsAlone)
	return nil
}

// A lifetime is the option of HGETEX or HSETEX that says how long fields live: a time, or else
// the command's own keyword.
type lifetime struct {
	keyword  string
	conflict engine.Error // the reply to two such options

	timed, byKeyword bool
	deadline         int64 // if timed
}

// take reads the option if it comes next.
func (l *lifetime) take(c *engine.Ctx, options *args.Options) (taken bool, err error) {
	unit := takeUnit(options)
	switch {
	case unit == args.NoTime && !options.Flag(l.keyword):
		return false, nil
	case l.timed || l.byKeyword:
		err = l.conflict
	case unit == args.NoTime:
		l.byKeyword = true
	case !options.More():
		err = engine.Error("ERR missing expire time")
	default:
		l.timed = true
		l.deadline, err = unit.FieldDeadline(c, options.Next())
	}
	return true, err
}

func takeUnit(options *args.Options) args.TimeUnit {
	for unit, keyword := range [...]string{args.EX: "ex", args.PX: "px", args.EXAT: "exat", args.PXAT: "pxat"} {
		if keyword != "" && options.Flag(keyword) {
			return args.TimeUnit(unit)
		}
	}
	return args.NoTime
}

const errFieldCount = engine.Error("ERR invalid number of fields")

func hGetEx(c *engine.Ctx) error {
	e, err := edit(c, nil, fieldsAlone)
	if err != nil {
		return err
	}
	options := args.Options(c.Args(2))
	life := lifetime{keyword: "persist", conflict: "ERR Only one of EX, PX, EXAT, PXAT or PERSIST arguments can be specified"}
	format := listFormat{step: fieldsAlone, least: 1, cutShort: "ERR wrong number of arguments for 'hgetex' command", badCount: errFieldCount}
	fields, err := format.parse(&options, func() (bool, error) { return life.take(c, &options) })
	if err != nil {
		return err
	}

	e.removeExpired(fields, fieldsAlone)
	if life.timed || life.byKeyword {
		e.allowDeadlines()
	}
	c.Reply.Array(len(fields))
	expired, persisted := 0, 0
	for _, field := range fields {
		value, found := e.reader().get(field)
		c.Reply.BulkOrNull(value, found)
		if found && life.timed {
			e.expire(field, life.deadline)
			expired++
		} else if life.byKeyword && e.persist(field) == changed {
			persisted++
		}
	}
	e.commitIfAny(expired, e.expiryEvent(life.deadline))
	e.commitIfAny(persisted, "hpersist")
	if expired > 0 {
		e.logDeadline(fields, fieldsAlone, life.deadline)
	} else if persisted > 0 {
		e.logPersisted(fields)
	}
	return nil
}

// setOptions are the arguments of HSETEX.
type setOptions struct {
	lifetime
	fnx, fxx bool
	pairs    [][]byte
}

func parseSetOptions(c *engine.Ctx) (o setOptions, err error) {
	o.keyword, o.conflict = "keepttl", "ERR Only one of EX, PX, EXAT, PXAT or KEEPTTL arguments can be specified"
	options := args.Options(c.Args(2))
	format := listFormat{step: fieldsAndValues, least: 1, cutShort: "ERR wrong number of arguments for 'hsetex' command", badCount: errFieldCount}
	o.pairs, err = format.parse(&options, func() (bool, error) {
		fnx := options.Flag("fnx")
		if !fnx && !options.Flag("fxx") {
			return o.take(c, &options)
		}
		if o.fnx || o.fxx {
			return true, engine.Error("ERR Only one of FXX or FNX arguments can be specified")
		}
		o.fnx, o.fxx = fnx, !fnx
		return true, nil
	})
	return o, err
}

// allow reports whether FNX or FXX holds for every field.
func (o *setOptions) allow(r reader) bool {
	for i := 0; i < len(o.pairs) && (o.fnx || o.fxx); i += 2 {
		if _, found := r.deadline(o.pairs[i]); found != o.fxx {
			return false
		}
	}
	return true
}

func hSetEx(c *engine.Ctx) error {
	o, err := parseSetOptions(c)
	if err != nil {
		return err
	}
	e, err := edit(c, o.pairs, fieldsAndValues)
	if err != nil {
		return err
	}
	if !o.allow(e.reader()) {
		return c.Reply.Flag(false)
	}

	switch {
	case o.byKeyword:
		e.set(o.pairs, hash.Keep)
	case o.timed && !e.hasPassed(o.deadline):
		e.set(o.pairs, o.deadline)
	default:
		e.set(o.pairs, hash.Never)
	}
	e.CommitMany("hset", len(o.pairs)/2)
	e.logSet(o.pairs)
	if o.byKeyword {
		e.logKeptDeadlines(o.pairs)
	}
	if o.timed {
		e.allowDeadlines()
		for i := 0; i < len(o.pairs); i += 2 {
			if e.hasPassed(o.deadline) {
				e.delete(o.pairs[i])
			} else {
				e.NoteField(o.pairs[i])
			}
		}
		e.CommitMany(e.expiryEvent(o.deadline), 0)
		e.logDeadline(o.pairs, fieldsAndValues, o.deadline)
	}
	return c.Reply.Flag(true)
}
