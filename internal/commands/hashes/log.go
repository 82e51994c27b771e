package hashes

import (
	"miniredisd/datatypes/hash"
	"miniredisd/internal/engine"
)

// Changes to fields are logged as HSET, HDEL, HPEXPIREAT and HPERSIST. Every server that has field
// deadlines knows those, and HSET and HDEL do for any server where no field has one.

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

// logDeadline gives the form that does to the fields among some arguments what expire or, for
// hash.Never, persist does.
func (e editor) logDeadline(arguments [][]byte, step int, deadline int64) {
	var form *engine.Forms
	switch {
	case !e.c.Logging():
		return
	case e.hasPassed(deadline):
		e.logDelete(arguments, step)
		return
	case deadline == hash.Never:
		form = e.logFields("HPERSIST")
	default:
		form = e.logFields("HPEXPIREAT").Int(e.c.Now.ToWall(deadline))
	}
	addFields(form.Word("FIELDS").Int(int64(len(arguments)/step)), arguments, step)
}

// logKeptDeadlines gives the forms that restore the deadlines that fields have kept, since the
// form that stored them takes those away.
func (e editor) logKeptDeadlines(pairs [][]byte) {
	for i := 0; e.c.Logging() && i < len(pairs); i += fieldsAndValues {
		if deadline, _ := e.reader().deadline(pairs[i]); deadline != hash.Never {
			e.logFields("HPEXPIREAT").Int(e.c.Now.ToWall(deadline)).Word("FIELDS").Int(1).Args(pairs[i])
		}
	}
}

func addFields(form *engine.Forms, arguments [][]byte, step int) {
	for i := 0; i < len(arguments); i += step {
		form.Args(arguments[i])
	}
}
