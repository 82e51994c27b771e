package messaging

import (
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/pubsub"
	"miniredisd/internal/spec"
)

func publishCommands() []engine.Command {
	const flags = anyState | spec.Fast | spec.MayReplicate
	return []engine.Command{{
		Name: "publish", Syntax: "channel message", Since: "2.0.0",
		Summary: "Sends a message to a channel's subscribers, and counts them.",
		Arity:   3, Flags: flags,
		Run: publish(pubsub.Channel),
	}, {
		Name: "spublish", Syntax: "shardchannel message", Since: "7.0.0",
		Summary: "Sends a message to a shard channel's subscribers, and counts them.",
		Arity:   3, Flags: flags, Keys: spec.Key(1, spec.NotKey),
		Run: publish(pubsub.Shard),
	}, {
		Name: "pubsub", Since: "2.8.0", Summary: "Reports on subscriptions.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "channels", Syntax: "[pattern]", Since: "2.8.0",
			Summary: "Lists the channels that have subscribers.",
			Arity:   -2, Flags: anyState,
			Run: listChannels(pubsub.Channel),
		}, {
			Name: "shardchannels", Syntax: "[pattern]", Since: "7.0.0",
			Summary: "Lists the shard channels that have subscribers.",
			Arity:   -2, Flags: anyState,
			Run: listChannels(pubsub.Shard),
		}, {
			Name: "numsub", Syntax: "[channel [channel ...]]", Since: "2.8.0",
			Summary: "Counts the subscribers of channels, leaving out patterns.",
			Arity:   -2, Flags: anyState,
			Run: countSubscribers(pubsub.Channel),
		}, {
			Name: "shardnumsub", Syntax: "[shardchannel [shardchannel ...]]", Since: "7.0.0",
			Summary: "Counts the subscribers of shard channels.",
			Arity:   -2, Flags: anyState,
			Run: countSubscribers(pubsub.Shard),
		}, {
			Name: "numpat", Since: "2.8.0",
			Summary: "Counts the different patterns that are subscribed to.",
			Arity:   2, Flags: anyState,
			Run: func(c *engine.Ctx) error { return c.Reply.Int(len(c.Subscriptions(pubsub.Pattern).Lists())) },
		}, help.Subcommand("6.2.0")},
	}}
}

func publish(kind pubsub.Kind) engine.Handler {
	return func(c *engine.Ctx) error { return c.Reply.Int(c.Publish(kind, c.Arg(1), c.Arg(2))) }
}

func listChannels(kind pubsub.Kind) engine.Handler {
	return func(c *engine.Ctx) error {
		pattern := []byte("*")
		if c.Argc() > 3 {
			return help.Misuse(c)
		} else if c.Argc() == 3 {
			pattern = c.Arg(2)
		}
		if err := glob.Check(pattern); err != nil {
			return err
		}
		var names [][]byte
		for _, channel := range c.Subscriptions(kind).Lists() {
			if glob.Match(pattern, channel.Name) {
				names = append(names, channel.Name)
			}
		}
		c.Reply.Array(len(names))
		for _, name := range names {
			c.Reply.Bulk(name)
		}
		return nil
	}
}

func countSubscribers(kind pubsub.Kind) engine.Handler {
	return func(c *engine.Ctx) error {
		c.Reply.Array(2 * len(c.Args(2)))
		for _, name := range c.Args(2) {
			c.Reply.Bulk(name)
			c.Reply.Int(len(c.Subscriptions(kind).On(name)))
		}
		return nil
	}
}
