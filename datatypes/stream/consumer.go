package stream

import "miniredisd/internal/arena"

// A Consumer is a handle on one reader of a group.
type Consumer struct {
	g   Group
	ref arena.Ref
}

// Activity is when a consumer last did things, in milliseconds since 1970.
type Activity struct {
	Seen   int64 // asked for entries
	Active int64 // was given some; Never if it has not been
}

// Never is the time of what has not happened.
const Never = -1

type consumerRecord struct {
	_ label
	Activity
	pending index
}

func (g Group) consumer(it item) Consumer { return Consumer{g, it.record()} }
func (c Consumer) record() *consumerRecord {
	return arena.At[consumerRecord](c.g.s.v.Arena(), c.ref, 0)
}
func (c Consumer) pending() tree { return tree{index: &c.record().pending, store: c.g.s.store()} }

// Consumer returns the consumer with a name.
func (g Group) Consumer(name []byte) (c Consumer, found bool) {
	if it := g.consumers().find(key{name: name}); it != nil {
		return g.consumer(it), true
	}
	return Consumer{}, false
}

// AddConsumer creates a consumer with a name that no other in the group has.
func (g Group) AddConsumer(name []byte, now int64) Consumer {
	c := Consumer{g, g.consumers().addRecord(arena.SizeOf[consumerRecord](), name)}
	*c.Activity() = Activity{Seen: now, Active: Never}
	return c
}

// ConsumerCount returns the number of consumers.
func (g Group) ConsumerCount() int { return g.record().consumers.len }

// Consumers visits the consumers in order of their names.
func (g Group) Consumers(visit func(Consumer) bool) {
	g.consumers().all(func(it item) bool { return visit(g.consumer(it)) })
}

// Group returns the group that the consumer is in.
func (c Consumer) Group() Group { return c.g }

// Name returns the consumer's name, in place.
func (c Consumer) Name() []byte { return nameOf(c.g.s.v.Arena().Bytes(c.ref)) }

// Activity returns the consumer's times in place, to be read or set.
func (c Consumer) Activity() *Activity { return &c.record().Activity }

// Delete removes the consumer. Its entries cease to be pending.
func (c Consumer) Delete() {
	own := c.pending()
	for it := range own.all {
		c.g.pending().remove(key{id: it.id()})
	}
	for own.len > 0 {
		own.shed()
	}
	c.g.consumers().removeRecord(c.ref)
}
