package engine

// EXEC and scripts run commands inside their own:
//
//	c.BeginNested()
//	err := c.Call(command, args)
//	c.EndNested() // Not deferred: after a panic, the journal must get no EXEC.
//
// Those take the same path as any other, but for three things. They never block, the clients that
// wait for their keys are served only once the outermost command is over, and the journal gets
// their writes as one transaction.

// BeginNested starts a run of calls. No key may be open. Runs may nest, as a script in EXEC does.
func (c *Ctx) BeginNested() {
	if c.depth++; c.depth == 1 {
		c.changesBeforeNested = c.Engine.Stats.Changes
	}
	c.nextKey = c.keysEnd // The batch knows nothing of their keys.
	c.beginGroup()
}

// EndNested ends what BeginNested started.
func (c *Ctx) EndNested() {
	c.endGroup()
	if c.depth--; c.Engine.busy.reply != nil {
		c.Engine.setBusy(nil)
	}
	if c.Engine.busy.tookLong {
		c.TookLong()
	}
}

// Nested reports whether the command is running inside a transaction or a script.
func (c *Ctx) Nested() bool { return c.depth > 0 }

// Call runs a command, whose arity the caller has checked, as the same client and with its rights. It writes the reply
// to c.Reply, which a script may point at a writer of its own. If that reply is an error, Call
// returns it too. The arguments need last only until it returns.
func (c *Ctx) Call(command *Command, args [][]byte) error {
	if c.Client.Has(Restricted) {
		if err := c.authorizeCall(command, args); err != nil {
			c.Engine.Stats.Of(command).Rejected++
			c.fail(err)
			return err
		}
	}
	outerCommand, outerArgs := c.Command, c.args
	c.args = args
	outerSpan := c.Engine.suspendTiming()
	err := c.call(command)
	if c.Client.Has(Tracking) {
		c.trackReads(command, args)
	}
	c.Command, c.args, c.wrote = outerCommand, outerArgs, false
	c.Engine.timing.span = outerSpan
	return err
}

// Match returns the command that can run some arguments. If there is none, it returns any that they
// name but with the wrong arity. hint, which may be nil, is tried first.
func (t *Table) Match(args [][]byte, hint *Command) (command *Command, fits bool) {
	if command = t.match(args, hint); command != nil || len(args) == 0 {
		return command, command != nil
	}
	return t.Resolve(args), false
}
