package engine

import (
	"cmp"
	"slices"
)

// This file hangs up on clients that are idle for too long, or that hold too much memory.

// Transports describes how the server is reached. It is set before any client connects.
type Transports struct {
	Listeners []string // as INFO gives them
	Loops     int
}

// idleness tells how long a client has sent and read nothing. It counts checks and not time, so
// neither a test's clock nor a slow command makes a client idle.
type idleness struct {
	traffic int64
	checks  int
}

// closeIdleClients runs once a second.
func (e *Engine) closeIdleClients() {
	timeout := e.Config().IdleTimeout
	if timeout == 0 {
		return
	}
	for _, client := range e.clients {
		traffic := client.Usage.BytesIn.Load() + client.Usage.BytesOut.Load()
		if traffic != client.idle.traffic || client.waiting != nil || client.Has(Subscribed|Monitoring) {
			client.idle = idleness{traffic: traffic}
		} else if client.idle.checks++; client.idle.checks > timeout {
			e.Logger.Debug("Closing an idle connection", "client", client.ID)
			e.ctx.Kill(client)
		}
	}
}

// clientMemory is the account for maxmemory-clients, which is kept only while that is set. A client
// is counted again whenever it may have grown, so that no batch has to look at them all.
type clientMemory struct {
	limit, total int64
	mailed       map[*Client]struct{} // those whose mail may grow in another's batch
}

func (e *Engine) configureClientMemory() {
	m, limit := &e.clientMemory, e.Config().ClientMemoryLimit()
	if limit == m.limit {
		return
	}
	*m = clientMemory{limit: limit, mailed: map[*Client]struct{}{}}
	for _, client := range e.clients {
		client.counted = 0
		if limit > 0 {
			m.mailed[client] = struct{}{} // So each is counted at the end of this batch.
		}
	}
}

// Hold is how a transport says what it holds for the client: requests that have not run, and
// replies that are not sent. The caller does not have the lock.
func (c *Client) Hold(input, output int64) {
	if c.Usage.Input.Load() == input && c.Usage.Output.Load() == output {
		return
	}
	c.Usage.Input.Store(input)
	c.Usage.Output.Store(output)
	if e := c.engine; e.Config().ClientMemoryLimit() > 0 {
		e.mu.Lock()
		defer e.unlock()
		e.limitClientMemory(c, 0)
	}
}

// recount brings a client's part of the total up to date.
func (e *Engine) recount(client *Client) {
	var size int64
	if e.clients[client.ID] == client && !client.Has(NoEvict) {
		size = client.memory()
	}
	e.clientMemory.total += size - client.counted
	client.counted = size
}

// limitClientMemory follows a change to a client, which may have run some of its input. It hangs up
// on the largest clients until the rest fit.
func (e *Engine) limitClientMemory(changed *Client, ran int) {
	m := &e.clientMemory
	if m.limit == 0 {
		return
	}
	input := &changed.Usage.Input
	input.Store(max(0, input.Load()-int64(ran))) // Or a request that was queued would count twice.
	e.recount(changed)
	for client := range m.mailed {
		if e.recount(client); client.mail == nil || client.killed {
			delete(m.mailed, client)
		}
	}
	if m.total <= m.limit || e.busy.reply != nil { // A script may be running its client's transaction.
		return
	}
	var holders []*Client
	for _, client := range e.clients {
		if e.recount(client); client.counted > 0 {
			holders = append(holders, client)
		}
	}
	slices.SortFunc(holders, func(a, b *Client) int { return cmp.Compare(b.counted, a.counted) })
	for _, client := range holders {
		if m.total <= m.limit {
			return
		}
		e.Logger.Warn("Closing a connection that passed a limit", "setting", "maxmemory-clients", "client", client.ID, "bytes", client.counted)
		e.Stats.EvictedClients++
		client.mail = nil
		e.ctx.Kill(client)
	}
}
