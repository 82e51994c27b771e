package serial

import (
	"strings"

	"miniredisd/internal/lua"
)

// Output is a string being written.
//
// After 40 rounds of t = {t, t} there are 40 tables, whose text is terabytes long. To refuse that
// without first filling memory, Output remembers where each long table was written. When the table
// comes again it notes a repeat, which adds to the length and copies nothing until Finish. So the
// length passes the limit after a few steps, while little has been allocated.
type Output struct {
	// Bytes is for the caller to append to, after a call of Expect.
	Bytes []byte

	machine  *lua.Machine
	covered  int // The most that has been charged.
	written  map[visit]span
	repeats  []repeat
	repeated int // The sum of their lengths.
}

// visit includes the depth because a limit on nesting makes a table's text depend on it.
type visit struct {
	table *lua.Table
	depth int
}

// span is a part of the finished string.
type span struct{ start, end int }

// repeat says that a span comes again before Bytes[at].
type repeat struct {
	span
	at int
}

const (
	minRemembered = 4 << 10 // A shorter text is just written again.
	visitSize     = 64      // Roughly what remembering one costs.
)

// NewOutput returns an empty Output that charges m.
func NewOutput(m *lua.Machine) *Output { return &Output{machine: m} }

// Len returns the length of the string so far.
func (o *Output) Len() int { return len(o.Bytes) + o.repeated }

// Expect raises an error unless the script has room for n more bytes. It reserves nothing, and a
// few bytes may go unannounced, since the next call counts them.
func (o *Output) Expect(n int) {
	if total := o.Len() + n + len(o.written)*visitSize; total > o.covered {
		// Finish will allocate the whole string, so the charge is for all of it, and for a little
		// more to keep charges few.
		o.covered = total + total/8 + 256
		o.machine.Charge(o.covered)
	}
}

// Repeat adds the text of t and returns true if it was remembered at this depth.
func (o *Output) Repeat(t *lua.Table, depth int) bool {
	if o.written == nil {
		return false
	}
	s, ok := o.written[visit{t, depth}]
	if ok {
		o.Expect(s.end - s.start)
		o.repeats = append(o.repeats, repeat{s, len(o.Bytes)})
		o.repeated += s.end - s.start
	}
	return ok
}

// Remember notes that all that was written since Len returned start is the text of t.
func (o *Output) Remember(t *lua.Table, depth, start int) {
	if o.Len()-start < minRemembered {
		return
	}
	if o.written == nil {
		o.written = map[visit]span{}
	}
	o.written[visit{t, depth}] = span{start, o.Len()}
}

// Finish returns the string.
func (o *Output) Finish() lua.String {
	o.Expect(0)
	var s strings.Builder
	s.Grow(o.Len())
	done := 0
	for _, r := range o.repeats {
		s.Write(o.Bytes[done:r.at])
		s.WriteString(s.String()[r.start:r.end])
		done = r.at
	}
	s.Write(o.Bytes[done:])
	return lua.String(s.String())
}

// Reset empties o. Defer it, since errors are panics.
func (o *Output) Reset() {
	kept := o.Bytes[:0]
	if cap(kept) > maxKept {
		kept = nil
	}
	*o = Output{Bytes: kept, machine: o.machine}
}
