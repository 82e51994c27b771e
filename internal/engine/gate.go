package engine

import (
	"fmt"
	"slices"

	"miniredisd/internal/spec"
)

// ErrLoading is the reply to most commands while the data is being loaded.
const ErrLoading = Error("LOADING Redis is loading the dataset in memory")

// The gate stands between a request and its handler. It is usually open, which costs one branch
// for the server's state and one for the client's.
type gate struct {
	watched bool
	limited bool // it is watched only for maxmemory's sake
	loading bool
	refusal error // the reply to writes, if they cannot be kept
	full    bool  // the data was over its limit as the last request was admitted
}

// SetLoading says whether the data is being loaded.
func (c *Ctx) SetLoading(on bool) {
	c.Engine.gate.loading = on
	c.Engine.updateGate()
}

// Loading reports whether the data is being loaded.
func (c *Ctx) Loading() bool { return c.Engine.gate.loading }

// RefuseWrites gives writes an error for a reply, or with nil lets them run again. PING gets the
// error too, so that monitors notice.
func (c *Ctx) RefuseWrites(reply error) {
	c.Engine.gate.refusal = reply
	c.Engine.updateGate()
}

// WritesRefused returns the error that writes get because they cannot be kept, if they do.
func (c *Ctx) WritesRefused() error { return c.Engine.gate.refusal }

// OutOfMemory reports whether the data was over maxmemory, with nothing to evict, as the request
// began. The answer holds throughout a script or transaction.
func (c *Ctx) OutOfMemory() bool { return c.Engine.gate.full }

func (e *Engine) updateGate() {
	g := &e.gate
	g.full = g.full && e.limitsMemory()
	g.watched = g.loading || g.refusal != nil || e.snapshot.running != nil || e.busy.reply != nil || e.paused() ||
		e.hook != nil || e.Test != nil
	g.limited = !g.watched && e.limitsMemory()
	g.watched = g.watched || g.limited
}

func (e *Engine) mayEvict() bool {
	return e.limitsMemory() && !e.gate.loading && e.busy.reply == nil && !e.paused()
}

// executeInState is execute for a client that is in some special state.
func (c *Ctx) executeInState(command *Command) (putOff bool) {
	client, before := c.Client, c.Client.states
	client.Set(MutedOnce, client.Has(MutedNext))
	client.Set(MutedNext, false)
	c.noTouch = client.Has(NoTouch) && command != nil && command.FullName != "touch"
	start := c.Reply.Len()
	putOff = c.executeGated(command)
	if c.noTouch = false; putOff {
		client.states = before
	}
	if command == nil || !confirmsByPush(command) {
		client.dropIfMuted(start)
	}
	return putOff
}

// dropIfMuted discards the client's replies from a position on, if CLIENT REPLY says to.
func (c *Client) dropIfMuted(start int) {
	if c.Has(Muted | MutedOnce) {
		c.reply.Truncate(start)
	}
}

// judge weighs a request against the server's state, and then queues or runs it.
func (c *Ctx) judge(command *Command) (putOff bool) {
	if command == nil {
		c.refuse()
		return false
	}
	client, flags := c.Client, command.Flags
	if command.MoreFlags != nil {
		flags |= command.MoreFlags(c)
	}
	if err := c.admit(command, flags); err != nil {
		c.reject(command, err)
		return false
	}
	if c.holdBack(flags) || flags&(spec.Write|spec.DenyOOM|spec.MayReplicate) != 0 && c.Engine.mayEvict() && c.awaitsRoom() {
		return true
	}
	if client.Has(InTransaction) && !command.Unqueued {
		c.enqueue(command, flags)
		return false
	}
	if (flags&spec.Write != 0 || command.Tidies) && c.Snapshot() != nil && c.awaitsSnapshot(command) {
		return true
	}
	_ = c.call(command) // The client has the error.
	if client.Has(Tracking) {
		c.trackReads(command, c.args)
		client.endCaching(command)
	}
	return false
}

// admit returns the reason why a request may not run, if there is one. The order is Redis's.
func (c *Ctx) admit(command *Command, flags spec.Flags) error {
	e, client := c.Engine, c.Client
	g := &e.gate
	if client.Has(Anonymous) && flags&spec.NoAuth == 0 {
		return ErrNoAuth
	}
	if flags&spec.NoMulti != 0 && client.Has(InTransaction) {
		return Error("ERR Command not allowed inside a transaction")
	}
	if client.Has(Restricted) {
		if err := c.authorize(command); err != nil {
			return err
		}
	}
	if e.mayEvict() {
		if g.full = !c.makeRoom(); c.followUp && !client.Has(Muted|MutedOnce) {
			c.afterRequest() // What eviction invalidated must be heard before this reply.
		}
	}
	switch {
	case g.full && flags&spec.DenyOOM != 0:
		return ErrOutOfMemory
	case g.refusal != nil && (flags&spec.Write != 0 || command.FullName == "ping"):
		return g.refusal
	case client.Has(Subscribed) && !client.reply.RESP3 && !suitsSubscribers(command):
		return fmt.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context",
			command.FullName)
	case g.loading && flags&(spec.Loading|spec.Write) != spec.Loading:
		return ErrLoading
	case e.busy.reply != nil && flags&spec.AllowBusy == 0:
		return e.busy.reply
	case client.Has(Monitoring) && flags&(spec.ReadOnly|spec.Write|spec.MayReplicate) != 0:
		return Error("ERR Replica can't interact with the keyspace") // Redis counts a monitor as one.
	}
	return nil
}

// suitsSubscribers reports whether RESP2 can tell a command's reply from a message.
func suitsSubscribers(command *Command) bool {
	return confirmsByPush(command) || slices.Contains([]string{"ping", "quit", "reset"}, command.FullName)
}

// confirmsByPush picks out SUBSCRIBE and its kin, which answer with messages rather than replies.
func confirmsByPush(command *Command) bool {
	return command.Flags&(spec.PubSub|spec.NoScript) == spec.PubSub|spec.NoScript
}

// reject answers a request that will not run. command is nil if it is unknown.
func (c *Ctx) reject(command *Command, err error) {
	if command != nil {
		c.Engine.Stats.Of(command).Rejected++
	}
	c.fail(c.spoilTransaction(command, err))
	c.Client.endCaching(nil)
}
