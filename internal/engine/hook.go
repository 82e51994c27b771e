package engine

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

// Release ends the wait of a client whose request the hook held, unless the client has gone.
func (c *Ctx) Release(client *Client, v Verdict) {
	if client.waiting != nil {
		client.reply.Raw(v.Reply)
		client.hooked.answered, client.hooked.hangUp = v.Answered, v.HangUp
		c.Engine.release(client.waiting)
	}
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
