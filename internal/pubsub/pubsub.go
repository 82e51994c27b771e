// Package pubsub finds the subscribers that a message is for.
//
// Nothing is stored: a message goes to whoever is subscribed at that instant, and to nobody later.
// A channel is found by its name, but every pattern must be tried, so patterns cost each PUBLISH
// time in proportion to their number.
package pubsub

import (
	"miniredisd/internal/glob"
	"miniredisd/internal/resp"
	"miniredisd/internal/roster"
)

// A Kind is a way of subscribing.
type Kind uint8

// The kinds.
const (
	Channel Kind = iota
	Pattern
	Shard // a channel of a namespace of its own, which a cluster keeps to one shard
	Kinds
)

// A Hub holds subscribers of type S, by kind. The zero Hub has none.
type Hub[S comparable] struct {
	Of      [Kinds]roster.Roster[S]
	encoded resp.Writer
}

// Idle reports whether a message to an ordinary channel would reach nobody, whatever its name.
func (h *Hub[S]) Idle() bool { return h.Of[Channel].Entries()+h.Of[Pattern].Entries() == 0 }

// Count returns the number that the replies to a kind of subscription give: of a subscriber's
// shard channels, or of its channels and patterns.
func (h *Hub[S]) Count(subscriber S, kind Kind) int {
	if kind == Shard {
		return h.Of[Shard].Count(subscriber)
	}
	return h.Of[Channel].Count(subscriber) + h.Of[Pattern].Count(subscriber)
}

// A Message is encoded once, however many subscribers it has. It lasts until the next.
type Message struct {
	parts int
	body  []byte
}

// WriteTo writes the message in the writer's protocol.
func (m Message) WriteTo(w *resp.Writer) {
	w.Push(m.parts)
	w.Raw(m.body)
}

// Publish calls deliver for each group of subscribers that get the same message, and counts them.
// kind is Channel, which reaches patterns too, or Shard.
func (h *Hub[S]) Publish(kind Kind, channel, payload []byte, deliver func([]S, Message)) (receivers int) {
	if subscribers := h.Of[kind].On(channel); len(subscribers) > 0 {
		deliver(subscribers, h.encode([...]string{Channel: "message", Shard: "smessage"}[kind], channel, payload))
		receivers += len(subscribers)
	}
	if kind == Shard {
		return receivers
	}
	for _, pattern := range h.Of[Pattern].Lists() {
		if glob.Match(pattern.Name, channel) {
			deliver(pattern.Members, h.encode("pmessage", pattern.Name, channel, payload))
			receivers += len(pattern.Members)
		}
	}
	return receivers
}

func (h *Hub[S]) encode(word string, parts ...[]byte) Message {
	const maxKept = 1 << 20
	w := &h.encoded
	w.BulkString(word)
	for _, part := range parts {
		w.Bulk(part)
	}
	body := w.Swap(nil)
	if cap(body) <= maxKept {
		w.Swap(body[:0])
	}
	return Message{1 + len(parts), body}
}
