package engine

import (
	"slices"

	"miniredisd/internal/clock"
	"miniredisd/internal/pubsub"
	"miniredisd/internal/spec"
)

// A Direct is a client inside the process, through which a test looks at the data and changes it.
// Its commands commit like any others, so they wake blocked clients and spoil watches. But it is
// not among the connections, no gate or hook stops it, and the statistics do not count it.
type Direct struct{ client Client }

// NewDirect returns such a client. wake is called, under the lock, when it has mail.
func (e *Engine) NewDirect(wake func()) *Direct {
	return &Direct{Client{Peer: directPeer{wake}, engine: e}}
}

// Client returns the engine's side of d, for use under the lock.
func (d *Direct) Client() *Client { return &d.client }

// Mail returns the messages that have come for d.
func (d *Direct) Mail() []byte { return d.client.engine.Resume(&d.client, nil).Output }

// Deliver is Ctx.Publish with d as the only subscriber.
func (d *Direct) Deliver(c *Ctx, channel, payload []byte) (matched int) {
	c.Engine.hub.Publish(pubsub.Channel, channel, payload, func(clients []*Client, message pubsub.Message) {
		if !slices.Contains(clients, &d.client) {
			return
		}
		if mail := c.mailTo(&d.client); mail != nil {
			message.WriteTo(mail)
			matched++
		}
	})
	return matched
}

// UseRESP3 chooses the protocol of replies, which at first is RESP2.
func (d *Direct) UseRESP3(on bool) { d.client.reply.RESP3 = on }

// Do runs a command, which never waits, and returns its reply. It is for the function that is
// given to Locked.
func (d *Direct) Do(c *Ctx, db int, words ...string) ([]byte, error) {
	args := make([][]byte, len(words))
	for i, word := range words {
		args[i] = []byte(word)
	}
	command, fits := c.Engine.Commands.Original().Match(args, nil)
	if command == nil {
		return nil, c.Engine.Commands.Original().unknown(args)
	} else if !fits {
		return nil, command.ArityError()
	}

	stats := &c.Engine.Stats
	hits, misses := stats.Hits, stats.Misses
	d.client.DB = db
	c.Client, c.Reply, c.Command, c.args, c.wrote, c.replyStart = &d.client, &d.client.reply, command, args, false, 0
	blocks := command.Flags&spec.Blocking != 0
	if blocks {
		c.BeginNested()
	}
	err := command.Run(c)
	if c.CloseKeys(); c.journal != nil {
		c.RecordSoFar()
	}
	if blocks {
		c.EndNested()
	}
	stats.Hits, stats.Misses = hits, misses
	c.Engine.running = nil // A script that overran has set it.
	reply := d.client.reply.Swap(nil)
	c.settle()
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// settle does what follows a request, after a change that came with none.
func (c *Ctx) settle() {
	if c.followUp && c.Engine.running == nil {
		c.afterRequest()
		c.Engine.stopTiming()
	}
}

type directPeer struct{ wake func() }

func (directPeer) Local() bool          { return true }
func (directPeer) Endpoints() Endpoints { return Endpoints{Descriptor: -1} }
func (directPeer) Gone() bool           { return false }
func (p directPeer) Wake()              { p.wake() }
func (directPeer) ServeOthers()         {}

// ExpireDue removes every key and field that has no time left, however long that takes. A
// deadline otherwise passes only in the millisecond after it, which a stopped clock never reaches.
// No key may be open.
func (c *Ctx) ExpireDue() {
	e := c.Engine
	own, paused := e.clock, e.background.sweep.paused
	ahead := own.Read()
	ahead.Expiry++
	e.clock, e.background.sweep = fixedClock(ahead), sweep{running: true}
	for e.sweep() {
	}
	e.clock, e.background.sweep = own, sweep{paused: paused}
	c.ReadClock()
	c.settle()
}

type fixedClock clock.Reading

func (f fixedClock) Read() clock.Reading { return clock.Reading(f) }

// Revive lets an engine that has been shut down, but not closed or crashed, run requests again.
func (e *Engine) Revive() {
	e.lockWhenIdle()
	defer e.mu.Unlock()
	e.halted = e.Crashed() != nil
	e.unpause()
}
