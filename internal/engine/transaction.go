package engine

import (
	"fmt"
	"slices"

	"miniredisd/internal/spec"
)

// A transaction is the requests that a client has queued since MULTI.
type transaction struct {
	commands []*Command
	requests Forms // a copy of each one's arguments
	size     int64
	flags    spec.Flags // of all the commands together
	spoiled  bool       // one was refused, so none will run
}

// BeginTransaction has the client's requests queued from now on.
func (c *Client) BeginTransaction() {
	if c.transaction, _ = c.engine.transactions.Get().(*transaction); c.transaction == nil {
		c.transaction = new(transaction)
	}
	c.Set(InTransaction, true)
}

func (c *Ctx) enqueue(command *Command, flags spec.Flags) {
	const perArgument = 24 // A slice header, so that empty arguments count too.
	t := c.Client.transaction
	c.PrefetchKeys() // EXEC is usually close behind.
	for _, arg := range c.args {
		t.size += int64(len(arg)) + perArgument
	}
	if t.size > c.Engine.Config().ClientQueryBufferLimit {
		c.reject(command, Error("ERR the transaction is larger than client-query-buffer-limit"))
		return
	}
	if !t.spoiled {
		t.commands, t.flags = append(t.commands, command), t.flags|flags
		t.requests.add(c.args)
	}
	c.Reply.Status("QUEUED")
}

// QueuedFlags returns those flags of the queued commands by which EXEC is admitted or refused.
func (c *Ctx) QueuedFlags() spec.Flags {
	if t := c.Client.transaction; t != nil {
		return t.flags & (spec.Write | spec.DenyOOM | spec.MayReplicate)
	}
	return 0
}

// spoilTransaction notes that a request has been refused, and returns the reply to it.
func (c *Ctx) spoilTransaction(command *Command, refusal error) error {
	if command != nil && command.FullName == "exec" {
		c.Client.DiscardTransaction()
		return fmt.Errorf("EXECABORT Transaction discarded because of: %s", withoutERR(refusal))
	}
	if t := c.Client.transaction; t != nil {
		t.spoiled = true
	}
	return refusal
}

// RunTransaction runs the queued requests, unless one was refused or a watched key has changed.
func (c *Ctx) RunTransaction() error {
	client, t := c.Client, c.Client.transaction
	defer client.DiscardTransaction()
	switch {
	case t.spoiled:
		return Error("EXECABORT Transaction discarded because of previous errors.")
	case c.watchedKeyChanged():
		return c.Reply.NullArray()
	}
	client.Unwatch()
	c.BeginNested()
	c.Reply.Array(len(t.commands))
	for i, command := range t.commands {
		if c.Engine.halted {
			break
		}
		_ = c.Call(command, t.requests.at(i)) // An error is that command's reply, and the rest run.
	}
	if c.EndNested(); c.Engine.Storage != nil && !c.Engine.halted {
		return c.Engine.Storage.Transacted(c)
	}
	return nil
}

// DiscardTransaction forgets the client's queue and its watched keys.
func (c *Client) DiscardTransaction() {
	c.Unwatch()
	t := c.transaction
	if t == nil {
		return
	}
	c.transaction = nil
	c.Set(InTransaction, false)
	if len(t.commands) <= maxScratch {
		t.requests.clear()
		*t = transaction{commands: t.commands[:0], requests: t.requests}
		c.engine.transactions.Put(t)
	}
}

// Watch makes the client's next transaction depend on some keys staying as they are.
func (c *Ctx) Watch(names [][]byte) error {
	if err := c.RoomForNames(names); err != nil {
		c.Engine.watches.Mark(&c.Client.watcher) // An EXEC that is on its way must not run unguarded.
		return err
	}
	for _, name := range names {
		c.Peek(c.DB(), name) // A key that has expired already must not count as changing later.
		c.CloseKeys()
		c.Engine.watches.Add(&c.Client.watcher, c.Client.DB, name)
	}
	return nil
}

// Unwatch forgets the client's watched keys.
func (c *Client) Unwatch() { c.engine.watches.Clear(&c.watcher) }

// Watching returns the number of clients that watch keys, and of those keys.
func (c *Ctx) Watching() (clients, keys int) {
	return c.Engine.watches.Watchers(), c.Engine.watches.Keys()
}

func (c *Ctx) watchedKeyChanged() bool {
	w := &c.Client.watcher
	for db, name := range c.Engine.watches.Of(w) {
		c.Peek(c.Engine.Keyspace.DB(db), name) // Expiring is a change.
		c.CloseKeys()
	}
	return w.Changed()
}

// touchWatches counts as changed each watched key of a database that exists in any of some others.
func (c *Ctx) touchWatches(db int, in ...int) {
	c.Engine.watches.ChangedIf(db, func(name []byte) bool {
		defer c.CloseKeys()
		return slices.ContainsFunc(in, func(other int) bool { return c.Peek(c.Engine.Keyspace.DB(other), name) != nil })
	})
}
