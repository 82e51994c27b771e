package miniredis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tidwall/redcon"

	"miniredisd/internal/backend"
	"miniredisd/internal/engine"
	"miniredisd/internal/pubsub"
)

// Publish sends a message, and returns the number of subscriptions that it matched.
func (m *Miniredis) Publish(channel, message string) int {
	return int(m.DB(0).do("PUBLISH", channel, message).value.Int())
}

// PubSubChannels returns the channels that have subscribers and match a pattern, sorted. The
// pattern "" matches all.
func (m *Miniredis) PubSubChannels(pattern string) []string {
	channels, _ := m.DB(0).do("PUBSUB", "CHANNELS", cmp.Or(pattern, "*")).strings() // A bad pattern matches none.
	return slices.Sorted(slices.Values(channels))
}

// PubSubNumSub returns the number of subscribers of each of some channels.
func (m *Miniredis) PubSubNumSub(channels ...string) map[string]int {
	counts := map[string]int{}
	for channel, count := range m.DB(0).do(words("PUBSUB", "NUMSUB", channels)...).value.Map() {
		counts[channel] = int(count.Int())
	}
	return counts
}

// PubSubNumPat returns the number of subscriptions to patterns. Unlike PUBSUB NUMPAT, it counts a
// pattern once for each of its subscribers.
func (m *Miniredis) PubSubNumPat() (n int) {
	m.backend.Engine.Locked(func(c *engine.Ctx) { n = c.Subscriptions(pubsub.Pattern).Entries() })
	return n
}

// A PubsubMessage is a message to a channel that was subscribed to.
type PubsubMessage struct{ Channel, Message string }

// A PubsubPmessage is a message to a channel that matches a pattern.
type PubsubPmessage struct{ Pattern, Channel, Message string }

// A Subscriber receives messages without a connection. Publishers do not wait for it to read.
type Subscriber struct {
	backend   *backend.Backend
	direct    *engine.Direct
	messages  chan PubsubMessage
	pmessages chan PubsubPmessage

	// Each batch of mail is put into the channels by a goroutine, which waits only if they are full.
	carriers sync.WaitGroup
	carrying sync.Mutex // keeps the batches in order
	closed   chan struct{}
	closing  sync.Once
}

// unread is how many messages of each kind are kept once the subscriber or its server is closed.
const unread = 1024

// NewSubscriber returns a subscriber with no subscriptions.
func (m *Miniredis) NewSubscriber() *Subscriber {
	s := &Subscriber{
		backend: m.backend, closed: make(chan struct{}),
		messages: make(chan PubsubMessage, unread), pmessages: make(chan PubsubPmessage, unread),
	}
	s.direct = m.backend.Engine.NewDirect(func() { s.carriers.Go(s.carry) })
	return s
}

func (s *Subscriber) carry() {
	s.carrying.Lock()
	defer s.carrying.Unlock()
	for mail := s.direct.Mail(); len(mail) > 0; {
		n, message := redcon.ReadNextRESP(mail)
		mail = mail[n:]
		if parts, _ := (reply{value: message}).strings(); parts[0] == "message" {
			deliver(s, s.messages, PubsubMessage{parts[1], parts[2]})
		} else {
			deliver(s, s.pmessages, PubsubPmessage{parts[1], parts[2], parts[3]})
		}
	}
}

func deliver[M any](s *Subscriber, to chan<- M, message M) {
	select {
	case to <- message:
		return
	default:
	}
	select {
	case to <- message:
	case <-s.closed:
	case <-s.backend.Stopping():
	}
}

// Messages returns the messages that match Subscribe.
func (s *Subscriber) Messages() <-chan PubsubMessage { return s.messages }

// Pmessages returns the messages that match Psubscribe.
func (s *Subscriber) Pmessages() <-chan PubsubPmessage { return s.pmessages }

// Close ends every subscription, and closes the two channels.
func (s *Subscriber) Close() {
	s.closing.Do(func() {
		s.backend.Engine.Locked(func(*engine.Ctx) {
			s.direct.Client().Reset()
			s.direct.Client().Quit()
		})
		close(s.closed)
		s.carriers.Wait()
		close(s.messages)
		close(s.pmessages)
	})
}

// Subscribe adds a channel. Like the next three, it returns [Subscriber.Count].
func (s *Subscriber) Subscribe(c string) int {
	return s.change((*engine.Client).Subscribe, pubsub.Channel, c)
}

// Unsubscribe removes a channel.
func (s *Subscriber) Unsubscribe(c string) int {
	return s.change((*engine.Client).Unsubscribe, pubsub.Channel, c)
}

// Psubscribe adds a pattern.
func (s *Subscriber) Psubscribe(pat string) int {
	return s.change((*engine.Client).Subscribe, pubsub.Pattern, pat)
}

// Punsubscribe removes a pattern.
func (s *Subscriber) Punsubscribe(pat string) int {
	return s.change((*engine.Client).Unsubscribe, pubsub.Pattern, pat)
}

func (s *Subscriber) change(how func(*engine.Client, pubsub.Kind, []byte) int, kind pubsub.Kind, name string) (count int) {
	s.backend.Engine.Locked(func(*engine.Ctx) { count = how(s.direct.Client(), kind, []byte(name)) })
	return count
}

// Count returns the number of channels and patterns.
func (s *Subscriber) Count() int { return len(s.Channels()) + len(s.Patterns()) }

// Channels returns the channels, sorted.
func (s *Subscriber) Channels() []string { return s.names(pubsub.Channel) }

// Patterns returns the patterns, sorted.
func (s *Subscriber) Patterns() []string { return s.names(pubsub.Pattern) }

func (s *Subscriber) names(kind pubsub.Kind) (names []string) {
	s.backend.Engine.Locked(func(c *engine.Ctx) {
		for _, name := range c.Subscriptions(kind).Names(s.direct.Client()) {
			names = append(names, string(name))
		}
	})
	slices.Sort(names)
	return names
}

// Publish sends a message to this subscriber alone, and returns how many subscriptions it matched.
func (s *Subscriber) Publish(c, msg string) (matched int) {
	s.backend.Engine.Locked(func(ctx *engine.Ctx) { matched = s.direct.Deliver(ctx, []byte(c), []byte(msg)) })
	return matched
}
