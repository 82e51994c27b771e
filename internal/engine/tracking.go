package engine

import (
	"miniredisd/internal/resp"
	"miniredisd/internal/roster"
	"miniredisd/internal/spec"
	"miniredisd/internal/tracking"
)

// TrackingOptions are how a client wants to hear that what it has cached is out of date.
type TrackingOptions struct {
	Redirect  int64 // the ID of the client to tell instead, or zero
	Broadcast bool
	// With OptIn only the keys of a request that follows CLIENT CACHING are tracked, and with
	// OptOut all but those.
	OptIn, OptOut bool
	NoLoop        bool // the client is not told of its own changes

	Caching        bool // CLIENT CACHING applies to this request
	RedirectBroken bool
}

type trackingState struct {
	tracking.Table[*Client]
	clients map[*Client]struct{}
	flushed bool // everyone is yet to be told to drop everything
}

// StartTracking switches tracking on, or changes its options, and adds any prefixes.
func (c *Client) StartTracking(options TrackingOptions, prefixes [][]byte) {
	t := &c.engine.tracking
	if t.clients == nil {
		t.clients = map[*Client]struct{}{}
	}
	t.clients[c], c.Tracking = struct{}{}, options
	c.Set(Tracking, true)
	for _, prefix := range prefixes {
		t.Prefixes.Add(c, prefix)
	}
}

// StopTracking switches tracking off.
func (c *Client) StopTracking() {
	if t := &c.engine.tracking; c.Has(Tracking) {
		t.Forget(c)
		delete(t.clients, c)
		c.Tracking = TrackingOptions{}
		c.Set(Tracking, false)
	}
}

// Tracked returns the number of clients that are tracking, and what is tracked, to be read only.
func (c *Ctx) Tracked() (clients int, keys, prefixes *roster.Roster[*Client]) {
	t := &c.Engine.tracking
	return len(t.clients), &t.Keys, &t.Prefixes
}

// trackReads remembers the keys of a command that the client has just run, if it only read them.
func (c *Ctx) trackReads(command *Command, args [][]byte) {
	o := &c.Client.Tracking
	// The commands that a read-only script calls have been tracked in its place.
	if command.Flags&(spec.ReadOnly|spec.NoMandatoryKeys) != spec.ReadOnly ||
		o.Broadcast || o.OptIn && !o.Caching || o.OptOut && o.Caching {
		return
	}
	for i := range command.Keys {
		run := &command.Keys[i]
		for at, last := run.Locate(args); at <= last; at += run.Step {
			c.Engine.tracking.Keys.Add(c.Client, args[at])
		}
	}
	c.followUp = c.followUp || c.tracksTooMuch()
}

// endCaching ends the effect of CLIENT CACHING, which lasts for one request or transaction.
func (c *Client) endCaching(command *Command) {
	if !c.Has(InTransaction) && (command == nil || command.FullName != "client|caching") {
		c.Tracking.Caching = false
	}
}

// invalidate tells those who may have cached a key that it has changed. by may be nil.
func (c *Ctx) invalidate(key []byte, by *Client) {
	c.Engine.tracking.Changed(key, by, func(client *Client) {
		if client != by || !client.Tracking.NoLoop {
			c.sendInvalidation(client, key)
		}
	})
	c.followUp = true
}

func (c *Ctx) sendInvalidation(client *Client, key []byte) {
	if mail := c.beginInvalidation(client); mail != nil {
		mail.Array(1)
		mail.Bulk(key)
	}
}

// invalidateAll has every client told to drop all that it has cached.
func (c *Ctx) invalidateAll() {
	t := &c.Engine.tracking
	t.Keys, t.flushed = roster.Roster[*Client]{}, len(t.clients) > 0
}

// followUpTracking sends the invalidations that are saved for the end of a request.
func (c *Ctx) followUpTracking() {
	t := &c.Engine.tracking
	if t.flushed {
		for client := range t.clients {
			if mail := c.beginInvalidation(client); mail != nil {
				mail.Null()
			}
		}
	}
	t.flushed = false
	t.Broadcast(func(client *Client) bool { return client.Tracking.NoLoop }, func(client *Client, keys []string) {
		if keys = client.knownTo(keys); len(keys) == 0 {
			return
		}
		if mail := c.beginInvalidation(client); mail != nil {
			mail.Array(len(keys))
			for _, key := range keys {
				mail.BulkString(key)
			}
		}
	})

	// A key can be forgotten only by telling its readers that it has changed.
	for c.tracksTooMuch() {
		lists := t.Keys.Lists()
		key := lists[c.Engine.Random.IntN(len(lists))].Name
		t.Keys.Drain(key, func(client *Client) { c.sendInvalidation(client, key) })
	}
}

// tracksTooMuch bounds the names' bytes as well as their number, as any name can be read.
func (c *Ctx) tracksTooMuch() bool {
	const bytesPerKey, spareBytes = 256, 1 << 20
	most, keys := c.Engine.Config().TrackingTableMaxKeys, &c.Engine.tracking.Keys
	return most > 0 && (len(keys.Lists()) > most || (keys.NameBytes()-spareBytes)/bytesPerKey > most)
}

// beginInvalidation writes all of a message but its keys, and returns where those go. It returns
// nil if there is no way to tell the client.
func (c *Ctx) beginInvalidation(client *Client) *resp.Writer {
	to, redirect := client, client.Tracking.Redirect
	if redirect != 0 {
		if to = c.Engine.clients[redirect]; to == nil {
			c.reportBrokenRedirect(client)
			return nil
		}
	}
	if !to.reply.RESP3 && (redirect == 0 || !to.Has(Subscribed)) {
		return nil
	}
	mail := c.mailTo(to)
	switch {
	case mail == nil:
	case mail.RESP3:
		mail.Push(2)
		mail.BulkString("invalidate")
	default:
		mail.Array(3)
		mail.BulkString("message")
		mail.BulkString("__redis__:invalidate")
	}
	return mail
}

func (c *Ctx) reportBrokenRedirect(client *Client) {
	if client.Tracking.RedirectBroken = true; !client.reply.RESP3 {
		return
	}
	if mail := c.mailTo(client); mail != nil {
		mail.Push(2)
		mail.BulkString("tracking-redir-broken")
		mail.Int64(client.Tracking.Redirect)
	}
}
