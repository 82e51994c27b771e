package engine

import (
	"slices"
	"strings"
)

// A Hook sees each request from a connection before anything else does, whether or not it names a
// command. It does not see what scripts and transactions call. Its methods run under the lock.
type Hook interface {
	// Hold is called once for a request. If it returns true, the client waits until Release.
	Hold(c *Ctx) bool
	// Disconnected is called as a client goes.
	Disconnected(client *Client)
}

// A Verdict is what becomes of a request that a hook has held.
type Verdict struct {
	Reply    []byte // sent first, as it is
	Answered bool   // the request does not run
	HangUp   bool   // once the request is over
}

// hookState is a client's, for the request at the front of its input.
type hookState struct {
	seen             bool // It may be put off and come round again.
	answered, hangUp bool
}

// Release ends the wait of a client whose request the hook held, unless the client has gone. It
// does not wait for a script, since the request may be SCRIPT KILL.
func (e *Engine) Release(client *Client, v Verdict) {
	e.mu.Lock()
	defer e.unlock()
	if client.waiting != nil {
		client.reply.Raw(v.Reply)
		client.hooked.answered, client.hooked.hangUp = v.Answered, v.HangUp
		e.release(client.waiting)
	}
}

// Held reports whether the client waits with a request that the hook has seen. Such a request runs
// even if the client hangs up meanwhile, as it would have done with no hook.
func (c *Client) Held() bool {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	return c.hooked.seen && !c.closing
}

// executeGated gives a request to the hook, if there is one, and then to the gate.
func (c *Ctx) executeGated(command *Command) (putOff bool) {
	hook, state := c.Engine.hook, &c.Client.hooked
	if hook == nil || len(c.args) == 0 {
		return c.judgeWithFaults(command)
	}
	if !state.seen {
		if state.seen = true; hook.Hold(c) {
			_ = c.wait(new(waiter), nil, 0) // There is no handler to return it.
			return true
		}
	}
	if !state.answered && c.judgeWithFaults(command) {
		return true
	}
	if state.hangUp {
		c.Client.Quit()
	}
	*state = hookState{}
	return false
}

// WithHandlers returns a copy of the table in which some commands, given by their full names, have
// their handlers wrapped.
func (t *Table) WithHandlers(wrappers map[string]func(Handler) Handler) *Table {
	wrapped := *t
	wrapped.commands = slices.Clone(t.commands)
	wrapped.byName = sortAndIndex(wrapped.commands)
	for name, wrap := range wrappers {
		if parentName, _, isSubcommand := strings.Cut(name, "|"); isSubcommand {
			parent := wrapped.Find([]byte(parentName))
			parent.Subcommands = slices.Clone(parent.Subcommands)
			parent.byName = sortAndIndex(parent.Subcommands)
		}
		command := wrapped.FindFull([]byte(name))
		command.Run = wrap(command.Run)
	}
	return &wrapped
}
