package engine

import (
	"slices"
	"strings"
	"time"

	"miniredisd/internal/glob"
)

// A Fault is a failure that a test has asked for: an error, a delay or a dropped connection. It
// strikes requests as they arrive, and so never what a script or EXEC calls.
type Fault struct {
	Error error         // is the reply, and the request does not run
	Delay time.Duration // passes before it runs
	Drop  bool          // hangs up once it has run, in place of the reply

	Command *Command // nil for any that is not spared
	Key     []byte   // a pattern that one of its keys must match; nil for any request
	Times   int64    // that it has left; zero is without end
}

// faultState is a client's, for the request at the front of its input.
type faultState struct {
	seen     bool // It may be put off and come round again.
	fault    *Fault
	delay    *waiter
	dropping bool // It is blocked, and the connection ends with its wait.
}

// AddFault adds a fault behind any others. A request meets only the first that matches it.
func (t *TestMode) AddFault(f *Fault) { t.faults = append(t.faults, f) }

// Faults returns the number of faults.
func (t *TestMode) Faults() int { return len(t.faults) }

// ClearFaults removes every fault, and ends the delays that are under way.
func (c *Ctx) ClearFaults() {
	c.Engine.Test.faults = nil
	for _, client := range c.Engine.clients {
		c.Engine.endDelay(client.faulted.delay)
	}
}

// judgeWithFaults is judge, but for any fault that strikes the request.
func (c *Ctx) judgeWithFaults(command *Command) (putOff bool) {
	test, state := c.Engine.Test, &c.Client.faulted
	if test == nil || command == nil {
		return c.judge(command)
	}
	if !state.seen {
		if state.seen, state.fault = true, test.strike(command, c.args); state.fault != nil && state.fault.Delay > 0 {
			state.delay = c.delay(state.fault.Delay)
			return true
		}
	}
	fault, start := state.fault, c.Reply.Len()
	if fault != nil && fault.Error != nil {
		c.inject(command, fault.Error)
	} else if c.judge(command) {
		return true
	}
	if *state = (faultState{}); fault != nil && fault.Drop {
		c.Reply.Truncate(start)
		c.Client.Set(Muted, true)
		if state.dropping = c.Client.waiting != nil; !state.dropping {
			c.Client.Quit()
		}
	}
	return false
}

// inject is reject for an error whose text a client has chosen.
func (c *Ctx) inject(command *Command, err error) {
	err = c.spoilTransaction(command, err)
	c.Reply.Fail(err)
	c.Engine.Stats.Of(command).Rejected++
	c.Engine.Stats.CountError(err.Error())
	c.Client.endCaching(nil)
}

// strike uses up a turn of the first fault that matches a request, and returns it, or nil.
func (t *TestMode) strike(command *Command, args [][]byte) *Fault {
	i := slices.IndexFunc(t.faults, func(f *Fault) bool { return f.matchesCommand(command) && f.matchesKeys(command, args) })
	if i < 0 {
		return nil
	}
	f := t.faults[i]
	if f.Times == 1 {
		t.faults = slices.Delete(t.faults, i, i+1)
	}
	f.Times = max(0, f.Times-1)
	return f
}

func (f *Fault) matchesCommand(command *Command) bool {
	name, _, _ := strings.Cut(command.FullName, "|")
	if f.Command != nil {
		return f.Command == command || f.Command.FullName == name
	}
	switch name {
	case "testing":
		return false
	case "hello", "auth", "select", "client", "info", "command", "quit", "reset":
		return false // Libraries send these by themselves as they connect and leave.
	case "multi", "discard":
		return false // No real failure refuses these, and without MULTI the commands behind it would run.
	}
	return true
}

func (f *Fault) matchesKeys(command *Command, args [][]byte) bool {
	if f.Key == nil {
		return true
	}
	for i := range command.Keys {
		run := &command.Keys[i]
		for at, last := run.Locate(args); at <= last; at += run.Step {
			if glob.Match(f.Key, args[at]) {
				return true
			}
		}
	}
	return false
}

// delay holds the client's request back, unrun, for a stretch of real time.
func (c *Ctx) delay(d time.Duration) *waiter {
	e, w := c.Engine, new(waiter)
	_ = c.wait(w, nil, 0) // There is no handler to return it.
	w.timer = time.AfterFunc(d, func() {
		e.mu.Lock()
		defer e.unlock()
		e.endDelay(w)
	})
	return w
}

func (e *Engine) endDelay(w *waiter) {
	if w != nil && w.client.waiting == w {
		e.release(w)
	}
}
