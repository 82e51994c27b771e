// Package streams has the commands on streams and their consumer groups.
package streams

import (
	"slices"

	"miniredisd/datatypes/stream"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// Family returns the commands on streams.
func Family() engine.Family {
	return engine.Family{
		Group: "stream", Categories: spec.CatStream,
		Commands: slices.Concat(
			writeCommands(), rangeCommands(), readCommands(),
			groupCommands(), pendingCommands(), claimCommands(), infoCommands(),
		),
	}
}

// now returns the time that IDs and deliveries are stamped with.
func now(c *engine.Ctx) int64 { return c.Now.Wall.UnixMilli() }

func readStream(c *engine.Ctx, name []byte) (s stream.Stream, found bool, err error) {
	v, err := c.ReadCollection(name, object.TypeStream)
	return stream.Of(v), v != nil, err
}

// groupIn returns a group of a key that holds a stream or does not exist.
func groupIn(key *engine.Key, name []byte) (g stream.Group, found bool) {
	if !key.Exists() {
		return g, false
	}
	return stream.Of(key.Value()).Group(name)
}

// writeGroup opens a key in order to change one of its groups. As in Redis, that counts as a read.
func writeGroup(c *engine.Ctx, keyName, name []byte) (key *engine.Key, g stream.Group, found bool, err error) {
	key, err = c.WriteCollection(keyName, object.TypeStream)
	if key.CountRead(); err == nil {
		g, found = groupIn(key, name)
	}
	return key, g, found, err
}

// attend returns the consumer that is asking for entries, which comes to exist by doing so.
func attend(c *engine.Ctx, key *engine.Key, g stream.Group, name []byte) stream.Consumer {
	consumer, found := g.Consumer(name)
	if !found {
		consumer = g.AddConsumer(name, now(c))
		key.Commit("xgroup-createconsumer")
		groupLog{c, key.Name(), g}.consumer(name)
	}
	consumer.Activity().Seen = now(c)
	return consumer
}

func errNoKeyOrGroup(key, group []byte) engine.Error {
	return engine.Error("NOGROUP No such key '" + engine.Shown(key) + "' or consumer group '" + engine.Shown(group) + "'")
}

func errNoGroup(key, group []byte) error {
	return engine.Error("NOGROUP No such consumer group '" + engine.Shown(group) + "' for key name '" + engine.Shown(key) + "'")
}
