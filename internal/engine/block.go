package engine

import (
	"errors"
	"time"

	"miniredisd/object"
)

// A Wait is what a blocking command is waiting for.
type Wait struct {
	Keys [][]byte
	// Type is the type that one of the keys must have for the command to be worth trying again.
	Type object.Type
	// OnLoss tries it again also when a key is deleted or changes type, so that it can fail.
	OnLoss bool
	// Timeout is how long to wait before replying with a null array. Zero is for ever.
	Timeout time.Duration
	// Args, unless nil, replace the request's when it is tried again.
	Args [][]byte
}

// Block makes the client wait, and discards any reply so far. The handler returns its result:
//
//	return c.Block(engine.Wait{Keys: keys, Type: object.TypeList, Timeout: timeout})
//
// After a commit to one of the keys, the handler runs again from the start, for each waiting
// client in order of arrival. If it blocks again, the client keeps its place and its deadline.
func (c *Ctx) Block(w Wait) error {
	if c.Client.waiting != nil {
		return errBlocked
	}
	if w.Args == nil {
		w.Args = c.args
	}
	e := c.Engine
	wait := &waiter{client: c.Client, command: c.Command, args: cloneArgs(w.Args), wanted: w.Type, onLoss: w.OnLoss}
	if w.Timeout > 0 {
		wait.timer = time.AfterFunc(w.Timeout, func() { e.timeOut(wait) })
	}
	if w.OnLoss {
		e.lossWaiters++
	}
	e.waiters.Add(wait, c.Client.DB, w.Keys)
	c.Client.waiting = wait
	return errBlocked
}

// errBlocked is how a handler says that it has no reply yet.
var errBlocked = errors.New("blocked")

// A waiter is a request that is waiting. Until it is over, its client runs no other.
type waiter struct {
	client  *Client
	command *Command
	args    [][]byte
	wanted  object.Type
	onLoss  bool
	timer   *time.Timer
}

func cloneArgs(args [][]byte) [][]byte {
	clones := make([][]byte, len(args))
	for i, arg := range args {
		clones[i] = append([]byte{}, arg...)
	}
	return clones
}

// Waiting returns the number of clients that are blocked, of the keys that they wait for, and of
// those among the keys whose loss would end a wait.
func (c *Ctx) Waiting() (clients, keys, keysOnLoss int) {
	waiters := &c.Engine.waiters
	return waiters.Waiters(), waiters.Keys(func(*waiter) bool { return true }), waiters.Keys(func(w *waiter) bool { return w.onLoss })
}

// serveWaiters tries again the requests that wait for keys that have changed. They may change
// more keys in turn, as BLMOVE does.
func (c *Ctx) serveWaiters() {
	e, client, reply := c.Engine, c.Client, c.Reply
	c.nextKey = c.keysEnd // The batch knows nothing of their keys.
	for e.waiters.AnyReady() {
		db, key, waiters := e.waiters.NextReady()
		name := []byte(key)
		for w := range waiters {
			o := c.Peek(e.Keyspace.DB(db), name)
			exists, suits := o != nil, o != nil && o.Type() == w.wanted
			c.CloseKeys()
			if suits || w.onLoss {
				c.retry(w)
			} else if !exists && e.lossWaiters == 0 {
				break // One push need not visit ten thousand idle workers.
			}
		}
	}
	c.Client, c.Reply = client, reply
}

func (c *Ctx) retry(w *waiter) {
	// The transport may not have noticed yet, and an element sent to a client that has gone is lost.
	if w.client.Peer.Gone() {
		w.client.closing = true
		c.Engine.release(w)
		return
	}
	c.Client, c.Reply, c.args = w.client, &w.client.reply, w.args
	if c.call(w.command) {
		c.Engine.release(w)
	}
}

func (e *Engine) timeOut(w *waiter) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if w.client.waiting == w {
		w.client.reply.NullArray()
		e.Stats.called(w.command)
		e.release(w)
	}
}

// release ends a wait, and has the transport collect the reply.
func (e *Engine) release(w *waiter) {
	e.forget(w)
	w.client.Peer.Wake()
}

func (e *Engine) forget(w *waiter) {
	if w.timer != nil {
		w.timer.Stop()
	}
	if w.onLoss {
		e.lossWaiters--
	}
	e.waiters.Remove(w)
	w.client.waiting = nil
}

// Resume is Run for a client that was blocked: it gives the reply, if that has come.
func (e *Engine) Resume(client *Client, output []byte) Outcome {
	e.mu.Lock()
	defer e.mu.Unlock()
	return client.outcome(0, append(output, client.reply.Swap(nil)...))
}
