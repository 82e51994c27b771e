package engine

import (
	"miniredisd/internal/config"
	"miniredisd/internal/resp"
)

// Mail is output that answers no request: messages and invalidations. It collects in the client's
// mailbox, so that it never lands in the middle of a reply. The client whose request is running
// gets its own after that reply. Any other is woken, and its transport calls Resume. One that is
// blocked collects its mail before its reply is written, so that the two keep their order.

// mailTo returns the writer of a client's mail, or nil if it is to get no more.
func (c *Ctx) mailTo(client *Client) *resp.Writer {
	e := c.Engine
	switch {
	case client.mail == nil && client.closing:
		return nil
	case client.mail == nil:
		if client.mail, _ = e.mailboxes.Get().(*resp.Writer); client.mail == nil {
			client.mail = new(resp.Writer)
		}
		client.mail.RESP3, client.mail.Limit = client.reply.RESP3, client.OutputLimit(e.Config()).Hard
		if e.clientMemory.limit > 0 {
			e.clientMemory.mailed[client] = struct{}{}
		}
		if client == c.Engine.running {
			c.followUp = true
		} else {
			client.wake()
		}
	case client.mail.Overflowed():
		return nil
	}
	return client.mail
}

// collectMail moves any mail to the end of the client's replies.
func (c *Client) collectMail() {
	const maxKept = 1 << 20
	mail := c.mail
	if mail == nil {
		return
	}
	c.mail = nil
	if mail.Overflowed() {
		c.reply.Overflow()
		c.closing = true
		return
	}
	written := mail.Swap(nil)
	if c.reply.Raw(written); cap(written) <= maxKept {
		mail.Swap(written[:0])
		c.engine.mailboxes.Put(mail)
	}
}

// wake has the transport call Resume.
func (c *Client) wake() {
	if !c.woken.Swap(true) {
		c.Peer.Wake()
	}
}

// Woken reports whether Resume has something to give. It needs no lock.
func (c *Client) Woken() bool { return c.woken.Load() }

// Resume is Run for a client that has been woken: it gives the reply that the client was blocked
// for, if that has come, and any mail.
func (e *Engine) Resume(client *Client, output []byte) (outcome Outcome) {
	e.mu.Lock()
	defer e.unlockAfterBatch(&outcome)
	client.begin(output)
	return client.outcome(0)
}

// begin has the client's replies go to output, starting with whatever was waiting.
func (c *Client) begin(output []byte) {
	limits := &c.engine.Config().OutputLimits
	if c.reply.Limit = limits.Normal.Hard; c.Has(Subscribed) {
		c.reply.Limit = limits.PubSub.Hard
	}
	if waiting := c.reply.Swap(output); c.woken.Load() {
		c.woken.Store(false)
		c.reply.Raw(waiting)
		c.collectMail()
	}
}

// OutputLimit returns the bound on the client's unsent output. It needs no lock.
func (c *Client) OutputLimit(settings *config.Config) config.OutputLimit {
	if c.anonymous.Load() {
		return config.OutputLimit{Hard: maxAnonymousOutput}
	}
	if c.subscriber.Load() {
		return settings.OutputLimits.PubSub
	}
	return settings.OutputLimits.Normal
}
