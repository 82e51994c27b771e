package engine

import (
	"errors"
	"fmt"
	"strings"
)

// A Replayer runs the commands that a journal holds. Each must find the data as it was when it
// first ran, so nothing expires, and a deadline that has passed since is stored like any other.
// What did expire is in the journal as a deletion. Nothing is recorded, and replies are dropped.
type Replayer struct {
	ctx      Ctx // its own, so that a handler can replay
	previous *Command
}

// NewReplayer returns a Replayer with database 0 selected.
func (e *Engine) NewReplayer() *Replayer {
	client := &Client{engine: e}
	return &Replayer{ctx: Ctx{Engine: e, Client: client, Reply: &client.reply, replaying: true}}
}

// Run runs one command, and returns its error reply if it has one. The caller holds the lock.
// MULTI and EXEC do nothing, so it is for the caller to leave out a transaction that has no end.
func (r *Replayer) Run(args [][]byte) error {
	c := &r.ctx
	if len(args) == 0 || len(args) == 1 && (Is(args[0], "multi") || Is(args[0], "exec")) {
		return nil
	}
	table := c.Engine.Commands
	command := table.match(args, r.previous)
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
	c.ReadClock()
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
