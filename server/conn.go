package server

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
)

const (
	// maxWrite bounds one system call, and so how long one client's replies hold up the others.
	maxWrite = 1 << 20

	// maxGrowth bounds the buffer of a request, as a multiple of the bytes that have arrived.
	maxGrowth = 8

	// While a client is working through a backlog of replies, its next requests wait, and stay
	// in its socket. So a pipeline may ask for far more than the output limit. But a client may
	// also be sending its whole pipeline before it reads. Once it has read nothing for
	// patience, its requests run and the backlog grows, up to the limit.
	patience = 250 * time.Millisecond

	// Closing a socket with unread input resets the connection, which can destroy the last
	// replies on their way. So the server half-closes, and discards input for up to linger.
	linger = time.Second

	// checkEvery is how often connections that are waiting on a timeout are looked at.
	checkEvery = 50 * time.Millisecond
)

// A conn is the state of a connection, whichever transport carries it.
type conn struct {
	server *Server
	client *engine.Client // nil once no more requests will run

	input   *bytes.Buffer // received but not yet run; nil if there is none
	unrun   bool          // input may hold whole requests, which the last turn did not get to
	output  replyQueue
	wrote   bool // the last turn's replies acknowledge writes
	blocked bool // a command is waiting. Input is still read, in order to see its end.

	lastSent  time.Time // when the backlog began, or last shrank
	overSince time.Time // when the backlog passed the soft limit

	deaf    bool // writing has failed. What the client sent still runs, unanswered.
	aborted bool // a limit was passed. Hang up at once.
}

// open starts serving a connection, or queues the reason why not.
func (c *conn) open(s *Server, peer engine.Peer) {
	c.server, c.output.pool = s, &s.buffers
	var err error
	if c.client, err = s.engine.Connect(peer); err != nil {
		c.queue([]byte("-" + err.Error() + "\r\n"))
	}
}

// turnAway gives a connection that open has refused one chance to hear why, and no time to linger.
func (c *conn) turnAway(w io.Writer) {
	if w != nil && c.output.size > 0 {
		c.sent(w.Write(c.output.front()))
	}
	c.drop()
}

// finish ends the running of requests. Replies may still be waiting.
func (c *conn) finish() {
	if c.client != nil {
		c.server.engine.Disconnect(c.client)
		c.client, c.input, c.unrun = nil, nil, false
	}
}

func (c *conn) finished() bool { return c.client == nil }

// woken reports whether the engine has output for the client that it did not ask for just now.
func (c *conn) woken() bool { return c.client != nil && c.client.Woken() }

// run runs the requests that were held back and those in data, until their replies reach the
// quota. It appends the replies to buffer, which must be empty.
func (c *conn) run(batch *engine.Batch, data, buffer []byte) (replies []byte) {
	if c.wrote = false; c.finished() {
		return buffer
	}
	traffic := &c.server.engine.Stats.Traffic
	if data = c.receive(data); int64(len(data)) > c.client.InputLimit(c.server.engine.Config()) {
		traffic.InputLimitHit.Add(1)
		c.abort("client-query-buffer-limit")
		return buffer
	}

	consumed, outcome := 0, engine.Outcome{Output: buffer, Blocked: c.blocked}
	if c.woken() {
		outcome = c.server.engine.Resume(c.client, buffer)
		c.wrote = outcome.Wrote
	}
	for !outcome.Close && !outcome.Blocked && !outcome.PutOff && len(outcome.Output) < engine.ReplyQuota && batch.Parse(c.client, data[consumed:]) {
		outcome = c.server.engine.Run(c.client, batch, outcome.Output)
		consumed += outcome.Consumed
		c.wrote = c.wrote || outcome.Wrote
	}
	replies, c.blocked = outcome.Output, outcome.Blocked
	if len(data) > maxReused {
		batch.Release()
	}

	c.hold(data[consumed:])
	c.unrun = c.input != nil && !c.blocked && (outcome.PutOff || len(replies) >= engine.ReplyQuota)
	switch {
	case outcome.Killed:
		c.drop()
		return buffer
	case outcome.Overflow:
		traffic.OutputLimitHit.Add(1)
		c.abort("client-output-buffer-limit")
		return buffer
	case outcome.Close:
		c.finish()
	}
	return replies
}

// receive returns all the input that has not run, which ends with data.
func (c *conn) receive(data []byte) []byte {
	if len(data) > 0 {
		c.server.engine.Stats.Traffic.Reads.Add(1)
		c.server.engine.Stats.Traffic.BytesIn.Add(int64(len(data)))
		c.client.Usage.BytesIn.Add(int64(len(data)))
	}
	if c.input == nil {
		return data
	}
	c.makeRoom(len(data))
	c.input.Write(data)
	return c.input.Bytes()
}

// confirm returns what to send for a turn, given the result of flushing the journal after it. A
// write that is not in the journal must not be acknowledged. Nor can it be taken back, so an error
// for it alone would be untrue: the client gets one error for the whole turn, and is hung up on.
func (c *conn) confirm(replies []byte, flushErr error) []byte {
	if flushErr == nil || !c.wrote {
		return replies
	}
	c.finish()
	var w resp.Writer
	w.Fail(fmt.Errorf("MISCONF Errors writing to the AOF file: %w", flushErr))
	return w.Swap(nil)
}

// makeRoom grows the buffer of a large request that is about to overflow it. Doubling would copy
// the request and touch twice its size in fresh memory. So the buffer grows in a few long steps
// that end at the announced size, yet never to more than maxGrowth times what has arrived.
func (c *conn) makeRoom(more int) {
	received := int64(c.input.Len() + more)
	size := c.client.Announced() + maxWrite
	if more <= c.input.Available() || size <= maxReused {
		return
	}
	for size > maxGrowth*received {
		size /= maxGrowth
	}
	c.input = bytes.NewBuffer(append(make([]byte, 0, max(size, 2*received)), c.input.Bytes()...))
}

// hold keeps the input that a turn left over.
func (c *conn) hold(rest []byte) {
	switch {
	case c.input == nil && len(rest) > 0:
		c.input = c.server.buffers.get()
		c.input.Write(rest)
	case c.input == nil:
	case len(rest) == 0 || c.input.Cap() > max(maxReused, 2*maxGrowth*len(rest)):
		old := c.input
		c.input = nil
		c.hold(rest)
		c.server.buffers.put(old)
	default:
		c.input.Next(c.input.Len() - len(rest))
	}
}

// send writes replies straight from the turn's buffer, and queues only what does not fit. The
// writer must not wait for room. If it is nil, everything is queued.
func (c *conn) send(w io.Writer, replies []byte) {
	if w != nil && len(replies) > 0 && c.output.size == 0 && !c.deaf {
		n, err := w.Write(replies[:min(len(replies), maxWrite)])
		c.count(n, err)
		replies = replies[n:]
	}
	c.queue(replies)
}

// queue adds replies that could not be sent at once to the backlog.
func (c *conn) queue(replies []byte) {
	if len(replies) == 0 || c.deaf {
		return
	}
	now := time.Now()
	if c.output.size == 0 {
		c.lastSent, c.overSince = now, time.Time{}
	}
	c.output.add(replies)
	c.enforceOutputLimit(now)
}

// sent records the result of writing the front of the backlog.
func (c *conn) sent(n int, err error) {
	if c.count(n, err) && n > 0 {
		c.output.advance(n)
		c.lastSent = time.Now()
	}
}

// count records the result of any write, and reports whether the client is still listening.
func (c *conn) count(n int, err error) bool {
	c.server.engine.Stats.Traffic.Writes.Add(1)
	c.server.engine.Stats.Traffic.BytesOut.Add(int64(n))
	if c.client != nil {
		c.client.Usage.BytesOut.Add(int64(n))
	}
	if err != nil {
		c.deaf = true
		c.output.clear()
	}
	return !c.deaf
}

// report tells the engine how much the connection is holding.
func (c *conn) report() {
	if c.finished() {
		return
	}
	var input int
	if c.input != nil {
		input = c.input.Len()
	}
	c.client.Hold(int64(input), int64(c.output.size))
}

// holdOff returns how much longer the client's requests should wait for it to read, if at all.
func (c *conn) holdOff() time.Duration {
	if c.output.size < engine.ReplyQuota || c.finished() || c.woken() {
		return 0
	}
	return max(0, c.server.patience-time.Since(c.lastSent))
}

func (c *conn) enforceOutputLimit(now time.Time) {
	settings := c.server.engine.Config()
	limit, size := settings.OutputLimits.Normal, int64(c.output.size)
	if !c.finished() {
		limit = c.client.OutputLimit(settings)
	} else if settings.IdleTimeout > 0 && size > 0 && now.Sub(c.lastSent).Seconds() > float64(settings.IdleTimeout) {
		c.drop() // The engine, which times the others out, has forgotten this one.
		return
	}
	overSoft := limit.Soft > 0 && size >= limit.Soft
	if !overSoft {
		c.overSince = time.Time{}
	} else if c.overSince.IsZero() {
		c.overSince = now
	}
	if limit.Hard > 0 && size >= limit.Hard || overSoft && now.Sub(c.overSince).Seconds() > float64(limit.SoftSeconds) {
		c.server.engine.Stats.Traffic.OutputLimitHit.Add(1)
		c.abort("client-output-buffer-limit")
	}
}

func (c *conn) abort(setting string) {
	c.server.logger.Warn("Closing a connection that passed a limit", "setting", setting)
	c.drop()
}

func (c *conn) drop() {
	c.finish()
	c.aborted, c.deaf = true, true
	c.output.clear()
}
