package script

import (
	"fmt"
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
)

// In Lua, a reply that is not a number, a string or a list is a table with one of these fields.
const (
	okField        = lua.String("ok")
	errField       = lua.String("err")
	doubleField    = lua.String("double")
	bigNumberField = lua.String("big_number")
	mapField       = lua.String("map")
	setField       = lua.String("set")
	verbatimField  = lua.String("verbatim_string")
	formatField    = lua.String("format")
	stringField    = lua.String("string")

	// countedField is true beside an error that INFO errorstats has counted already.
	countedField = lua.String("ignore_error_stats_update")
)

func wrap(field, value lua.Value) *lua.Table {
	t := lua.NewTable(0, 1)
	t.Set(field, value)
	return t
}

// errorTable returns the Lua form of an error reply. A single word is taken to lack its code.
func errorTable(text string) *lua.Table {
	code, message, spaced := strings.Cut(text, " ")
	if !spaced {
		code, message = "ERR", text
	}
	return wrap(errField, lua.String(code+" "+strings.Trim(message, "\r\n")))
}

func countedError(text string) *lua.Table {
	t := errorTable(text)
	t.Set(countedField, lua.True)
	return t
}

// fail raises an error from a function of the redis table. It does not return.
func (in *interpreter) fail(message string) { in.machine.Raise(errorTable("ERR " + message)) }

// plainError gives Lua's pcall the text of an error reply, which is what scripts expect of it.
func plainError(raised lua.Value) lua.Value {
	if t, ok := raised.(*lua.Table); ok {
		if text, ok := lua.ToString(t.Get(errField)); ok {
			return lua.String(text)
		}
	}
	return raised
}

// beforeZero returns as much of a text as Redis passes on in a status or an error.
func beforeZero(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// describe returns the error reply for a failure, and whether it has been counted.
func describe(failure *lua.Error) (text string, counted bool) {
	if failure.Cause != nil {
		return failure.Cause.Error(), false
	}
	if t, ok := failure.Value.(*lua.Table); ok {
		if text, ok = lua.ToString(t.Get(errField)); !ok {
			text = "ERR unknown error"
		}
		return beforeZero(text), lua.Truth(t.Get(countedField))
	}
	text, ok := lua.ToString(failure.Value)
	if !ok {
		text = failure.Value.String()
	}
	return "ERR " + beforeZero(text), false
}

func (r *run) replyFailure(failure *lua.Error) {
	text, counted := describe(failure)
	if failure.Source != "" {
		text += fmt.Sprintf(" script: %s, on %s:%d.", r.program.Name, failure.Source, failure.Line)
	}
	r.replyError(text, counted)
	r.countFailure()
}

// replyError writes an error. Run does not leave that to the engine, which would count it again.
func (r *run) replyError(text string, counted bool) {
	r.ctx.Reply.Fail(engine.Error(text))
	if !counted {
		r.ctx.Engine.Stats.CountError(text)
	}
}

func (r *run) countFailure() { r.ctx.Engine.Stats.Of(r.ctx.Command).Failed++ }
