package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Replayer runs the commands that a journal holds. Each must find the data as it was when it
// first ran, so nothing expires, and a deadline that has passed since is stored like any other.
// What did expire is in the journal as a deletion. Nothing is recorded, and replies are dropped.
type Replayer struct {
	ctx      Ctx // its own, so that a handler can replay
	previous *Command

	queue Batch
	text  []byte // the queue's arguments
}

// NewReplayer returns a Replayer with database 0 selected.
func (e *Engine) NewReplayer() *Replayer {
	client := &Client{engine: e}
	return &Replayer{ctx: Ctx{Engine: e, Client: client, Reply: &client.reply, replaying: true}}
}

// Run runs one command, and returns its error reply if it has one. The caller holds the lock.
// MULTI and EXEC do nothing, so it is for the caller to leave out a transaction that has no end.
func (r *Replayer) Run(args [][]byte) error {
	r.ctx.ReadClock()
	return r.run(r.ctx.Engine.Commands.matchRecorded(args, r.previous), args)
}

// Queue keeps a command for RunQueue, which is quicker than Run because it prefetches. It needs no
// lock. Once it reports that the queue is full, RunQueue must be called while args are still valid.
func (r *Replayer) Queue(args [][]byte) (full bool) {
	const textSize = 64 << 10
	b, e, start := &r.queue, r.ctx.Engine, len(r.queue.args)
	for _, arg := range args {
		if full = full || len(r.text)+len(arg) > textSize; !full {
			r.text = append(r.text, arg...)
			arg = slices.Clip(r.text[len(r.text)-len(arg):])
		}
		b.args = append(b.args, arg)
	}
	if r.previous = e.Commands.matchRecorded(args, r.previous); r.previous != nil {
		b.hashKeys(e, r.previous, start)
	}
	b.requests = append(b.requests, request{command: r.previous, argsEnd: len(b.args), keysEnd: len(b.keys)})
	return full || len(b.requests) == batchSize
}

// RunQueue empties the queue, running its commands as Run would until one fails. It returns how
// many did not, and an error that names the one that did.
func (r *Replayer) RunQueue() (ran int, err error) {
	c, b := &r.ctx, &r.queue
	c.batch, c.prefetchEnd = b, 0
	c.ReadClock()
	for done := (request{}); ran < len(b.requests); ran++ {
		next := b.requests[ran]
		args := b.args[done.argsEnd:next.argsEnd]
		c.nextKey, c.keysEnd = done.keysEnd, next.keysEnd
		if err = r.run(next.command, args); err != nil {
			err = fmt.Errorf("%.40q failed: %s", args[0], err.Error()) // It is no longer a reply.
			break
		}
		done = next
	}
	c.nextKey, r.text = c.keysEnd, r.text[:0]
	b.requests, b.args, b.keys, b.hashes = b.requests[:0], b.args[:0], b.keys[:0], b.hashes[:0]
	return ran, err
}

func (r *Replayer) run(command *Command, args [][]byte) error {
	c, table := &r.ctx, r.ctx.Engine.Commands.Original()
	if len(args) == 0 || len(args) == 1 && (Is(args[0], "multi") || Is(args[0], "exec")) {
		return nil
	}
	if command == nil {
		if named := table.Resolve(args); named != nil {
			return named.ArityError()
		}
		return table.unknown(args)
	}
	if !isReplayable(command) {
		return fmt.Errorf("ERR %s cannot be replayed", strings.ToUpper(command.FullName))
	}

	r.previous, c.Command, c.args = command, command, args
	err := command.Run(c)
	c.CloseKeys()
	c.Reply.Truncate(0)
	if errors.Is(err, errBlocked) {
		c.Engine.forget(c.Client.waiting)
		return nil
	}
	return err
}

// Replaying reports whether the command comes from a Replayer.
func (c *Ctx) Replaying() bool { return c.replaying }

// MaxString returns the length that a command may grow a string to. What is replayed was within
// the limit of its day.
func (c *Ctx) MaxString() int64 {
	const mostReplayed = 1 << 32
	if c.replaying {
		return max(c.Engine.Config().ProtoMaxBulkLen, mostReplayed)
	}
	return c.Engine.Config().ProtoMaxBulkLen
}
