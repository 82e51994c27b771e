package hashes

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/engine"
)

// Changes to fields are logged as HSET, HDEL and HPEXPIREAT. Every server that has field deadlines
// knows those, and the first two do for any server while no field has one.

// logFields begins a form that names the key.
func (e editor) logFields(command string) *engine.Forms { return e.c.Log(command).Args(e.Name()) }

// logSet gives the form that stores fields and their values, with no deadline.
func (e editor) logSet(pairs [][]byte) {
	if e.c.Logging() {
		e.logFields("HSET").Args(pairs...)
	}
}

// logDelete gives the form that deletes the fields among some arguments.
func (e editor) logDelete(arguments [][]byte, step int) {
	if e.c.Logging() {
		addFields(e.logFields("HDEL"), arguments, step)
	}
}

// logDeadline gives the form that does to the fields among some arguments what expire does.
func (e editor) logDeadline(arguments [][]byte, step int, deadline int64) {
	switch {
	case !e.c.Logging():
	case e.hasPassed(deadline):
		e.logDelete(arguments, step)
	default:
		addFields(e.logExpiry(deadline, len(arguments)/step), arguments, step)
	}
}

// logExpiry begins the form that gives so many fields a deadline.
func (e editor) logExpiry(deadline int64, fields int) *engine.Forms {
	return e.logFields("HPEXPIREAT").Int(e.c.Now.ToWall(deadline)).Word("FIELDS").Int(int64(fields))
}

// logPersisted gives the form that takes away the deadlines of fields, by storing them again.
// Redis loses a field if it replays HPERSIST once the old deadline has passed.
func (e editor) logPersisted(fields [][]byte) {
	if !e.c.Logging() {
		return
	}
	form := e.logFields("HSET")
	for _, field := range fields {
		if value, found := e.reader().get(field); found {
			form.Args(field).Copy(value)
		}
	}
}

// logKeptDeadlines gives the forms that restore the deadlines that fields have kept, since the
// form that stored them takes those away.
func (e editor) logKeptDeadlines(pairs [][]byte) {
	for i := 0; e.c.Logging() && i < len(pairs); i += fieldsAndValues {
		if deadline, _ := e.reader().deadline(pairs[i]); deadline != hash.Never {
			e.logExpiry(deadline, 1).Args(pairs[i])
		}
	}
}

func addFields(form *engine.Forms, arguments [][]byte, step int) {
	for i := 0; i < len(arguments); i += step {
		form.Args(arguments[i])
	}
}
