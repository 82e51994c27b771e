package engine

import (
	"errors"
	"time"

	"miniredisd/internal/resp"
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
	// NoString makes that reply a null string in a transaction or script, where the wait is over at once.
	NoString bool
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
	switch {
	case c.Nested():
		if c.Reply.Truncate(c.replyStart); w.NoString {
			return c.Reply.Null()
		}
		return c.Reply.NullArray()
	case c.Client.waiting != nil:
		return errBlocked
	case w.Args == nil:
		w.Args = c.args
	}
	if w.OnLoss {
		c.Engine.lossWaiters++
	}
	wait := &waiter{args: cloneArgs(w.Args), wanted: w.Type, onLoss: w.OnLoss, timedOut: (*resp.Writer).NullArray}
	return c.wait(wait, w.Keys, w.Timeout)
}

// An Answer writes the reply to a request that has waited, or returns it as an error.
type Answer func(reply *resp.Writer) error

func failWith(err error) Answer { return func(*resp.Writer) error { return err } }

// Park is Block for a request that waits for something other than a key. It must not be Nested.
// The handler returns the error, and keeps end to be called under the lock once the wait is over.
// Calling that does nothing if the client has timed out or gone, and reports whether it had not.
func (c *Ctx) Park(timeout time.Duration, timedOut Answer) (end func(Answer) bool, err error) {
	e, w := c.Engine, &waiter{timedOut: timedOut}
	return func(answer Answer) bool { return e.answer(w, answer) }, c.wait(w, nil, timeout)
}

func (c *Ctx) wait(w *waiter, keys [][]byte, timeout time.Duration) error {
	e := c.Engine
	w.client, w.command = c.Client, c.Command
	if timeout > 0 {
		w.timer = time.AfterFunc(timeout, func() {
			e.mu.Lock()
			defer e.unlock()
			e.answer(w, w.timedOut)
		})
	}
	e.waiters.Add(w, c.Client.DB, keys)
	c.Client.waiting = w
	return errBlocked
}

// errBlocked is how a handler says that it has no reply yet.
var errBlocked = errors.New("blocked")

// A waiter is a request that is waiting. Until it is over, its client runs no other.
type waiter struct {
	client   *Client
	command  *Command
	args     [][]byte
	wanted   object.Type
	onLoss   bool
	timer    *time.Timer
	spent    time.Duration // on its attempts so far
	timedOut Answer        // nil for a request that a pause is holding back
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
	e, client, reply, args, nextKey := c.Engine, c.Client, c.Reply, c.args, c.nextKey
	c.nextKey, e.timing.repeats = c.keysEnd, false // The batch knows nothing of these requests.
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
	c.Client, c.Reply, c.args, c.nextKey = client, reply, args, nextKey
}

func (c *Ctx) retry(w *waiter) {
	// The transport may not have noticed yet, and an element sent to a client that has gone is lost.
	if w.client.collectMail(); w.client.closing || w.client.Peer.Gone() {
		w.client.closing = true
		c.Engine.release(w)
		return
	}
	c.Client, c.Reply, c.args = w.client, &w.client.reply, w.args
	start := c.Reply.Len()
	if err := c.reauthorize(w.command); err != nil {
		c.reject(w.command, err)
		w.client.dropIfMuted(start)
		c.Engine.release(w)
	} else if !errors.Is(c.call(w.command), errBlocked) {
		w.client.dropIfMuted(start)
		if w.client.Has(Tracking) {
			c.trackReads(w.command, w.args)
		}
		c.Engine.release(w)
	}
}

// answer ends a wait with a reply, unless it is over already.
func (e *Engine) answer(w *waiter, answer Answer) bool {
	if w.client.waiting != w {
		return false
	}
	w.client.collectMail()
	defer w.client.dropIfMuted(w.client.reply.Len())
	if err := answer(&w.client.reply); err != nil {
		w.client.reply.Fail(err)
		e.Stats.failed(err)
		e.Stats.Of(w.command).Failed++
	}
	e.Stats.called(w.command)
	e.timed(e.Stats.Of(w.command), w.spent, 1)
	e.noteSlowCall(w.client, w.command, w.args, w.spent, false)
	w.client.calls++
	e.release(w)
	return true
}

// release ends a wait, and has the transport collect the reply.
func (e *Engine) release(w *waiter) {
	if e.forget(w); w.client.faulted.dropping {
		w.client.Quit()
	}
	w.client.wake()
}

func (e *Engine) forget(w *waiter) {
	if w.timer != nil {
		w.timer.Stop()
	}
	if w.onLoss {
		e.lossWaiters--
	}
	e.waiters.Remove(w)
	delete(e.pause.held, w)
	w.client.waiting = nil
}
