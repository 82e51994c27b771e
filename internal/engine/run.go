package engine

import (
	"cmp"
	"errors"
	"runtime/debug"

	"miniredisd/internal/invariants"
	"miniredisd/internal/resp"
)

// An Outcome is what running a batch came to.
type Outcome struct {
	Consumed int    // bytes of input that are finished with
	Output   []byte // the buffer that was given, with the replies appended
	Blocked  bool   // run nothing more until Resume says otherwise
	PutOff   bool   // the next request cannot run just yet: let others have a turn, and try again
	Close    bool   // run nothing more, and hang up once the output is sent
	Killed   bool   // hang up at once
	Wrote    bool   // the output acknowledges writes, which FlushJournal has yet to make safe
	Overflow bool   // the replies passed the client's limit, and the last is incomplete
}

// Run executes a batch's requests in order and appends their replies to output. It may stop
// early, and the rest of the input must then be parsed again.
func (e *Engine) Run(client *Client, b *Batch, output []byte) (outcome Outcome) {
	e.mu.Lock()
	defer e.unlockAfterBatch(&outcome)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // The arena is mapped memory.

	c := &e.ctx
	c.Client, c.Reply, c.batch, c.prefetchEnd = client, &client.reply, b, 0
	c.ReadClock()
	client.begin(output)
	e.running = client

	done := &request{}
	left, putOff := b.requests, false
	for ; len(left) > 0 && client.canRun() && c.Reply.Len() < ReplyQuota; left = left[1:] {
		r := &left[0]
		c.args, c.nextKey, c.keysEnd = b.args[done.argsEnd:r.argsEnd], done.keysEnd, r.keysEnd
		e.timing.repeats = len(left) > 1 && left[1].command == r.command
		if putOff = c.execute(r.command); putOff {
			break
		}
		done = r
	}

	if len(left) > 0 {
		client.parser = resp.Parser{} // Its progress was through a request beyond these.
	} else if b.broken != nil && client.canRun() {
		e.Logger.Debug("Closing a connection that broke the protocol", "client", client.ID, "error", b.broken)
		c.fail(b.broken)
		client.closing = true
	}
	e.running, client.active = nil, c.Now.Expiry
	client.last = cmp.Or(done.command, client.last)
	e.stopTiming()
	c.letGo()
	e.limitClientMemory(client, done.inputEnd)
	outcome = client.outcome(done.inputEnd)
	outcome.PutOff = putOff
	return outcome
}

// execute answers one request, and then any that were waiting for what it did.
func (c *Ctx) execute(command *Command) (putOff bool) {
	args := c.args
	switch {
	case c.Client.states != 0:
		putOff = c.executeInState(command)
	case c.Engine.gate.watched && (!c.Engine.gate.limited || !c.Engine.hasAmpleRoom()) || command == nil:
		putOff = c.executeGated(command)
	default:
		_ = c.call(command) // The client has the error.
	}
	if c.followUp {
		c.afterRequest()
	}
	if invariants.Enabled && !putOff {
		for _, arg := range args {
			invariants.Poison(arg)
		}
	}
	return putOff
}

// afterRequest does what must not happen in the middle of one.
func (c *Ctx) afterRequest() {
	if c.Engine.busy.reply == nil && c.Engine.waiters.AnyReady() {
		c.serveWaiters()
	}
	if len(c.Engine.tracking.clients) > 0 {
		c.followUpTracking()
	}
	if client := c.Engine.running; client != nil {
		client.collectMail()
	}
	c.followUp = false
}

// call runs a handler, and returns the error that it replied with, if any, or errBlocked.
func (c *Ctx) call(command *Command) error {
	stats, timing := &c.Engine.Stats, &c.Engine.timing
	if timing.command != command {
		c.beginSpan(command)
	}
	c.Command, c.wrote = command, false
	start := c.Reply.Len()
	c.replyStart = start
	err := command.Run(c)
	c.CloseKeys()
	if c.journal != nil {
		c.RecordSoFar()
	}

	timing.calls++
	if err != nil {
		c.Reply.Truncate(start)
		if errors.Is(err, errBlocked) {
			c.endSpan(command, true)
			return err
		}
		c.fail(err)
		stats.Of(command).Failed++
	}
	stats.called(command)
	c.Client.calls++
	if !timing.goesOn() {
		c.endSpan(command, false)
	}
	if c.Reply.Overflowed() && c.Reply == &c.Client.reply {
		c.Client.closing = true
	}
	return err
}

// refuse answers a request for an unknown command, or with the wrong number of arguments.
func (c *Ctx) refuse() {
	if len(c.args) == 0 {
		return
	}
	table := c.Engine.Commands
	if command := table.Resolve(c.args); command != nil {
		c.reject(command, command.ArityError())
	} else {
		c.reject(nil, table.unknown(c.args))
	}
}

func (c *Ctx) fail(err error) {
	c.Reply.Fail(err)
	c.Engine.Stats.failed(err)
}
