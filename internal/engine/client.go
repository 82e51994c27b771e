package engine

import (
	"sync/atomic"

	"miniredisd/internal/acl"
	"miniredisd/internal/resp"
	"miniredisd/internal/watch"
)

// ErrTooManyClients is the reply to a connection beyond maxclients.
const ErrTooManyClients = Error("ERR max number of clients reached")

// A Peer is a client's connection, as far as commands need to know it. Its methods are
// called under the engine's lock, from any goroutine.
type Peer interface {
	// Local reports whether the client is on this machine.
	Local() bool
	// Endpoints returns the two ends of the connection.
	Endpoints() Endpoints
	// Gone reports whether the client is known to have stopped sending.
	Gone() bool
	// Wake has the transport call Resume soon.
	Wake()
	// ServeOthers gives other clients a turn while this one's script overruns. It alone is called
	// without the lock, on the goroutine that called Run.
	ServeOthers()
}

// Endpoints are addresses as host:port, and the socket's descriptor, or -1 if it has none.
type Endpoints struct {
	Remote, Local string
	Descriptor    int
	Unix          bool // a Unix socket, whose addresses are its path
}

// A Client is the engine's side of one connection.
type Client struct {
	ID    int64
	Peer  Peer
	Usage Usage
	// DB is the number of the selected database.
	DB int
	// What the client has said about itself.
	Name, LibraryName, LibraryVersion string
	// Tracking is zero unless the client is in that state.
	Tracking TrackingOptions

	engine  *Engine
	parser  resp.Parser
	reply   resp.Writer
	waiting *waiter
	closing bool
	killed  bool
	wrote   bool // since its last outcome
	states  State
	user    *acl.User
	login   login

	connected, active int64 // in expiry time
	calls             int64
	idle              idleness
	counted           int64 // its part of clientMemory
	last              *Command

	mail        *resp.Writer // nil if there is none
	transaction *transaction
	watcher     watch.Watcher
	hooked      hookState
	faulted     faultState

	// The transport reads these without the lock.
	woken, subscriber, anonymous atomic.Bool
}

// A State is something that makes a client's requests go through the gate.
type State uint16

// The states.
const (
	InTransaction State = 1 << iota
	Subscribed
	Tracking
	NoTouch
	NoEvict
	Muted      // no request gets a reply
	MutedOnce  // this one does not
	MutedNext  // the next does not
	Anonymous  // it has to log in first
	Restricted // its user may not do everything
	Monitoring // it is shown every command
)

// Has reports whether the client is in a state.
func (c *Client) Has(s State) bool { return c.states&s != 0 }

// Set puts the client in a state, or takes it out. The first three have methods of their own.
func (c *Client) Set(s State, on bool) {
	if c.states &^= s; on {
		c.states |= s
	}
}

// Connect adds a client.
func (e *Engine) Connect(peer Peer) (*Client, error) {
	e.mu.Lock()
	defer e.unlock()
	if len(e.clients) >= e.Config().MaxClients {
		e.Stats.RejectedConnections++
		return nil, ErrTooManyClients
	}
	if e.protects(peer) {
		e.Stats.RejectedConnections++
		return nil, ErrProtected
	}
	e.lastClientID++
	e.Stats.Connections++
	now := e.clock.Read().Expiry
	client := &Client{ID: e.lastClientID, Peer: peer, engine: e, connected: now, active: now}
	e.clients[client.ID] = client
	client.logOut()
	e.logConnected(client)
	return client, nil
}

// Refuse counts a connection that was closed for want of room before it could become a client.
func (e *Engine) Refuse() {
	e.mu.Lock()
	defer e.unlock()
	e.Stats.RejectedConnections++
}

// Disconnect removes a client.
func (e *Engine) Disconnect(client *Client) {
	e.mu.Lock()
	defer e.unlock()
	e.logDisconnected(client)
	if e.remove(client); e.hook != nil {
		e.hook.Disconnected(client)
	}
}

func (e *Engine) remove(client *Client) {
	if client.waiting != nil {
		e.forget(client.waiting)
	}
	client.closing = true
	client.Reset()
	delete(e.clients, client.ID)
	e.recount(client)
}

func (c *Client) canRun() bool { return c.waiting == nil && !c.closing && !c.engine.halted }

func (c *Client) outcome(consumed int) Outcome {
	wrote := c.wrote
	c.wrote = false
	if limit := c.reply.Limit; limit > 0 && int64(c.reply.Len()) > limit {
		c.reply.Overflow() // The writer checks only as it grows, and may have begun with more room.
		c.closing = true
	}
	return Outcome{
		Consumed: consumed, Output: c.reply.Swap(nil), Wrote: wrote,
		Blocked: c.waiting != nil, Close: c.closing || c.engine.halted, Overflow: c.reply.Overflowed(), Killed: c.killed,
	}
}

// Announced returns the least size that the request now arriving claims to have.
func (c *Client) Announced() int64 { return c.parser.Announced() }

// Reset returns the client to the state of a new connection.
func (c *Client) Reset() {
	c.DiscardTransaction()
	c.unsubscribeAll()
	c.StopTracking()
	c.stopMonitoring()
	c.DB, c.Name, c.reply.RESP3, c.states = 0, "", false, 0
	if c.user != nil {
		c.logOut()
	}
}

// Quit hangs up once the reply to this command has been sent.
func (c *Client) Quit() { c.closing = true }

// Shutdown makes the files ready and stops the server. No later command runs, so none is
// acknowledged and then lost. If the files cannot be made ready, it stops only if forced.
func (c *Ctx) Shutdown(save SaveChoice, force bool) error {
	e := c.Engine
	if e.busy.reply != nil && e.busy.wrote && !e.halted {
		if !force && (save == Save || save == SaveIfConfigured && len(e.Config().SavePoints) > 0) {
			return ErrHalfDone
		}
		save = NoSave
	}
	if e.Storage != nil && !e.halted {
		if err := e.Storage.PrepareToStop(c, save); err != nil && !force {
			return err
		}
	}
	e.halted = true
	e.Host.Shutdown()
	return nil
}

// Shutdown is Ctx.Shutdown from outside a command. It does not wait for a script.
func (e *Engine) Shutdown(save SaveChoice, force bool) error {
	e.busy.stops.Add(1)
	e.mu.Lock()
	defer e.unlock()
	e.busy.stops.Add(-1)
	return e.clientless().Shutdown(save, force)
}
