package messaging

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/pubsub"
	"miniredisd/internal/spec"
)

func subscribeCommands() []engine.Command {
	const leave, join = anyState | spec.NoScript, anyState | spec.NoScript | spec.DenyOOM
	shardChannels := spec.KeyRange(1, -1, 1, spec.NotKey)
	return []engine.Command{{
		Name: "subscribe", Syntax: "channel [channel ...]", Since: "2.0.0",
		Summary: "Receives the messages that are published to channels from now on.",
		Arity:   -2, Flags: join,
		Run: subscribe(pubsub.Channel),
	}, {
		Name: "psubscribe", Syntax: "pattern [pattern ...]", Since: "2.0.0",
		Summary: "Receives the messages of every channel whose name matches a pattern.",
		Arity:   -2, Flags: join,
		Run: subscribe(pubsub.Pattern),
	}, {
		Name: "ssubscribe", Syntax: "shardchannel [shardchannel ...]", Since: "7.0.0",
		Summary: "Receives the messages that SPUBLISH sends to shard channels.",
		Arity:   -2, Flags: join, Keys: shardChannels,
		Run: subscribe(pubsub.Shard),
	}, {
		Name: "unsubscribe", Syntax: "[channel [channel ...]]", Since: "2.0.0",
		Summary: "Leaves some channels, or all.",
		Arity:   -1, Flags: leave,
		Run: unsubscribe(pubsub.Channel),
	}, {
		Name: "punsubscribe", Syntax: "[pattern [pattern ...]]", Since: "2.0.0",
		Summary: "Drops some patterns, or all.",
		Arity:   -1, Flags: leave,
		Run: unsubscribe(pubsub.Pattern),
	}, {
		Name: "sunsubscribe", Syntax: "[shardchannel [shardchannel ...]]", Since: "7.0.0",
		Summary: "Leaves some shard channels, or all.",
		Arity:   -1, Flags: leave, Keys: shardChannels,
		Run: unsubscribe(pubsub.Shard),
	}}
}

func subscribe(kind pubsub.Kind) engine.Handler {
	return func(c *engine.Ctx) error {
		if kind == pubsub.Shard && c.Nested() {
			return engine.Error("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		}
		for i := 1; i < c.Argc() && kind == pubsub.Pattern; i++ {
			if err := glob.Check(c.Arg(i)); err != nil {
				return err
			}
		}
		if err := c.RoomForNames(c.Args(1)); err != nil {
			return err
		}
		for _, name := range c.Args(1) {
			confirm(c, name, true, c.Client.Subscribe(kind, name))
		}
		return nil
	}
}

func unsubscribe(kind pubsub.Kind) engine.Handler {
	return func(c *engine.Ctx) error {
		names := c.Args(1)
		if len(names) == 0 {
			names = c.Subscriptions(kind).Names(c.Client)
		}
		for _, name := range names {
			confirm(c, name, true, c.Client.Unsubscribe(kind, name))
		}
		if len(names) == 0 {
			confirm(c, nil, false, c.Client.Unsubscribe(kind, nil))
		}
		return nil
	}
}

// confirm writes the reply for one name. These commands give as many replies as they have names.
func confirm(c *engine.Ctx, name []byte, named bool, count int) {
	c.Reply.Push(3)
	c.Reply.BulkString(c.Command.Name)
	c.Reply.BulkOrNull(name, named)
	c.Reply.Int(count)
}
