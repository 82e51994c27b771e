package script

import (
	"strings"

	"miniredisd/internal/lua"
	"miniredisd/internal/resp"
)

const (
	// maxDepth is how deep the tables of a reply may nest. An error stands for what is deeper.
	maxDepth = 7995
	// maxReply bounds a reply where the client has no lower limit. A few tables that refer to
	// each other can spell one that never ends.
	maxReply = 1 << 30
	// workPerInterrupt is how often a long reply lets the run be interrupted. A unit is a value,
	// a slot of a table or a byte of text that is searched.
	workPerInterrupt = 4096
)

func replyLimit(w *resp.Writer) int64 {
	if w.Limit == 0 {
		return maxReply
	}
	return w.Limit
}

// An encoder turns a program's result into a reply: the reverse of a decoder, except that a number
// loses its fraction, a list ends at its first nil, and what has no counterpart is a null.
// It runs no Lua, so metatables play no part.
type encoder struct {
	run    *run
	w      *resp.Writer
	work   int
	failed bool  // The reply has an error in it.
	ended  error // by an interrupt
}

func (in *interpreter) replyResult(result lua.Value) {
	r := &in.run
	e := encoder{run: r, w: r.ctx.Reply}
	start := e.w.Len()
	if e.value(result, 0); e.ended != nil {
		e.w.Truncate(start)
		e.fail(e.ended.Error(), false)
	}
	if e.failed {
		r.countFailure()
	}
}

func (e *encoder) fail(text string, counted bool) {
	e.run.replyError(text, counted)
	e.failed = true
}

// goOn reports whether there is any use in writing another element.
func (e *encoder) goOn() bool {
	if int64(e.w.Len()) > replyLimit(e.w) {
		e.w.Overflow()
	}
	if e.work++; e.work >= workPerInterrupt && e.ended == nil {
		e.work, e.ended = 0, e.run.interrupt()
	}
	return e.ended == nil && !e.w.Overflowed()
}

func (e *encoder) value(v lua.Value, depth int) {
	if depth >= maxDepth {
		e.fail("ERR reached lua stack limit", false)
		return
	}
	switch v := v.(type) {
	case lua.Number:
		e.w.Int64(lua.Truncate(float64(v)))
	case lua.String:
		e.w.BulkString(string(v))
	case lua.Bool:
		switch {
		case e.run.resp3:
			e.w.Bool(bool(v))
		case v == lua.True:
			e.w.Int(1)
		default:
			e.w.Null()
		}
	case *lua.Table:
		if !e.scalar(v) {
			e.collection(v, depth+1)
		}
	default:
		e.w.Null()
	}
}

// scalar writes a table that stands for a single value, and reports whether it is one.
func (e *encoder) scalar(t *lua.Table) bool {
	if text, ok := t.Get(errField).(lua.String); ok {
		e.work += len(text)
		e.fail(strings.TrimRight(beforeZero(string(text)), "\r\n"), lua.Truth(t.Get(countedField)))
	} else if text, ok := t.Get(okField).(lua.String); ok {
		e.w.Status(beforeZero(string(text)))
	} else if f, ok := t.Get(doubleField).(lua.Number); ok {
		e.w.Double(float64(f))
	} else if digits, ok := t.Get(bigNumberField).(lua.String); ok {
		e.w.BigNumber(strings.ReplaceAll(strings.ReplaceAll(string(digits), "\r", " "), "\n", " "))
	} else {
		inner, ok := t.Get(verbatimField).(*lua.Table)
		return ok && e.verbatim(inner)
	}
	return true
}

func (e *encoder) verbatim(t *lua.Table) bool {
	format, hasFormat := t.Get(formatField).(lua.String)
	text, hasText := t.Get(stringField).(lua.String)
	if !hasFormat || !hasText {
		return false
	}
	e.w.Verbatim((beforeZero(string(format[:min(3, len(format))])) + "   ")[:3], string(text))
	return true
}

func (e *encoder) collection(t *lua.Table, depth int) {
	if pairs, ok := t.Get(mapField).(*lua.Table); ok {
		e.w.Map(e.countKeys(pairs))
		e.pairs(pairs, true, depth)
		return
	}
	if members, ok := t.Get(setField).(*lua.Table); ok {
		e.w.Set(e.countKeys(members))
		e.pairs(members, false, depth)
		return
	}
	n := 0
	for t.GetInt(n+1) != lua.Nil {
		n++
	}
	e.work += n
	e.w.Array(n)
	for i := 1; i <= n && e.goOn(); i++ {
		e.value(t.GetInt(i), depth)
	}
}

func (e *encoder) pairs(t *lua.Table, withValues bool, depth int) {
	for key, value := range t.All() {
		if !e.goOn() {
			return
		}
		if e.value(key, depth); withValues {
			e.value(value, depth)
		}
	}
}

func (e *encoder) countKeys(t *lua.Table) (n int) {
	e.work += t.Slots()
	for range t.All() {
		n++
	}
	return n
}
