package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"miniredisd/internal/pubsub"
)

// Usage is what a transport counts for one client, without the lock.
type Usage struct {
	BytesIn, BytesOut atomic.Int64
	// What it holds for the client: requests that have not run, and replies that are not sent.
	Input, Output atomic.Int64
}

// A Description is how a client is doing, beyond its exported fields.
type Description struct {
	Age, Idle          time.Duration
	Subscriptions      [pubsub.Kinds]int
	Queued, Watched    int
	QueuedBytes, Mail  int64
	Calls              int64
	Last               *Command // nil before the first
	Blocked, RESP3     bool
	WatchFailed, Dying bool
}

// Clients returns the number of clients.
func (c *Ctx) Clients() int { return len(c.Engine.clients) }

// AllClients returns the clients, oldest first.
func (c *Ctx) AllClients() []*Client {
	return slices.SortedFunc(maps.Values(c.Engine.clients), func(a, b *Client) int { return cmp.Compare(a.ID, b.ID) })
}

// ClientByID returns a client, or nil if none has that ID.
func (c *Ctx) ClientByID(id int64) *Client { return c.Engine.clients[id] }

// Describe reports on a client.
func (c *Ctx) Describe(client *Client) Description {
	since := func(t int64) time.Duration { return time.Duration(max(0, c.Now.Expiry-t)) * time.Millisecond }
	d := Description{
		Age: since(client.connected), Idle: since(client.active), Calls: client.calls, Last: client.last,
		Watched: c.Engine.watches.Count(&client.watcher), WatchFailed: client.watcher.Changed(),
		Blocked: client.waiting != nil, RESP3: client.reply.RESP3, Dying: client.closing,
	}
	if client == c.Client {
		d.Idle, d.Last = 0, c.Command
	}
	for kind := range pubsub.Kinds {
		d.Subscriptions[kind] = c.Subscriptions(kind).Count(client)
	}
	if t := client.transaction; t != nil {
		d.Queued, d.QueuedBytes = len(t.commands), t.size
	}
	if client.mail != nil {
		d.Mail = int64(client.mail.Len())
	}
	return d
}

// A Census is figures over all the clients.
type Census struct {
	LargestInput, LargestOutput, Memory int64
	Timed                               int // blocked with a timeout
}

// Census goes through the clients.
func (c *Ctx) Census() (all Census) {
	for _, client := range c.Engine.clients {
		all.LargestInput = max(all.LargestInput, client.Usage.Input.Load())
		all.LargestOutput = max(all.LargestOutput, client.Usage.Output.Load())
		all.Memory += client.memory()
		if w := client.waiting; w != nil && w.timer != nil {
			all.Timed++
		}
	}
	return all
}

// memory returns the bytes that are held for the client.
func (c *Client) memory() int64 {
	size := c.Usage.Input.Load() + c.Usage.Output.Load()
	if c.mail != nil {
		size += int64(c.mail.Len())
	}
	if c.transaction != nil {
		size += c.transaction.size
	}
	return size
}

// Kill hangs up on a client, dropping what it has yet to be sent. A client that kills itself gets
// its reply first.
func (c *Ctx) Kill(client *Client) {
	if client == c.Engine.running {
		client.Quit()
		return
	}
	c.Engine.remove(client)
	client.killed = true
	client.wake()
}

// Unblock ends a client's wait as a timeout would, or with an error if that is not nil. It reports
// whether there was such a wait.
func (c *Ctx) Unblock(client *Client, err error) bool {
	w := client.waiting
	if w == nil || w.timedOut == nil {
		return false
	}
	if err != nil {
		return c.Engine.answer(w, failWith(err))
	}
	return c.Engine.answer(w, w.timedOut)
}
