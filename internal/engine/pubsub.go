package engine

import (
	"miniredisd/internal/pubsub"
	"miniredisd/internal/roster"
)

// Subscriptions returns all those of a kind, to be read only.
func (c *Ctx) Subscriptions(kind pubsub.Kind) *roster.Roster[*Client] { return &c.Engine.hub.Of[kind] }

// Subscribers returns the number of clients that have any subscription.
func (c *Ctx) Subscribers() int { return c.Engine.subscribers }

// RoomForNames returns an error unless the client can afford to subscribe to, watch or track some
// more names. They do not count towards maxmemory, so nothing else would bound them.
func (c *Ctx) RoomForNames(names [][]byte) error {
	e := c.Engine
	size := e.watches.Bytes(&c.Client.watcher) + e.tracking.Prefixes.Bytes(c.Client)
	for kind := range pubsub.Kinds {
		size += e.hub.Of[kind].Bytes(c.Client)
	}
	for _, name := range names {
		size += roster.Cost(name)
	}
	if int64(size) > e.Config().ClientQueryBufferLimit {
		return Error("ERR the connection's subscriptions, watched keys and prefixes would pass client-query-buffer-limit")
	}
	return nil
}

// Subscribe adds a subscription, and returns the count that its confirmation gives.
func (c *Client) Subscribe(kind pubsub.Kind, name []byte) int {
	c.engine.hub.Of[kind].Add(c, name)
	c.setSubscribed(true)
	return c.engine.hub.Count(c, kind)
}

// Unsubscribe removes a subscription if the client has it, and returns the count as Subscribe does.
func (c *Client) Unsubscribe(kind pubsub.Kind, name []byte) int {
	hub := &c.engine.hub
	hub.Of[kind].Remove(c, name)
	c.setSubscribed(hub.Count(c, pubsub.Channel)+hub.Count(c, pubsub.Shard) > 0)
	return hub.Count(c, kind)
}

func (c *Client) unsubscribeAll() {
	if c.Has(Subscribed) {
		for kind := range pubsub.Kinds {
			c.engine.hub.Of[kind].RemoveAll(c)
		}
		c.setSubscribed(false)
	}
}

func (c *Client) setSubscribed(on bool) {
	if on == c.Has(Subscribed) {
		return
	}
	c.Set(Subscribed, on)
	if c.subscriber.Store(on); on {
		c.engine.subscribers++
	} else {
		c.engine.subscribers--
	}
}

// Publish sends a message, and returns the number of subscriptions that it matched.
func (c *Ctx) Publish(kind pubsub.Kind, channel, payload []byte) int {
	return c.Engine.hub.Publish(kind, channel, payload, func(clients []*Client, message pubsub.Message) {
		for _, client := range clients {
			if mail := c.mailTo(client); mail != nil {
				message.WriteTo(mail)
			}
		}
	})
}
