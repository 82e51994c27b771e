// Package transactions has MULTI and EXEC, and the optimistic locking of WATCH.
package transactions

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands of transactions.
func Family() engine.Family {
	const (
		anyState = spec.NoScript | spec.Loading | spec.Stale
		flags    = anyState | spec.Fast | spec.AllowBusy
	)
	return engine.Family{Group: "transactions", Categories: spec.CatTransaction, Commands: []engine.Command{{
		Name: "multi", Since: "1.2.0",
		Summary: "Has the commands that follow queued until EXEC.",
		Arity:   1, Flags: flags, Unqueued: true,
		Run: multi,
	}, {
		Name: "exec", Since: "1.2.0",
		Summary: "Runs the queued commands with no other in between, unless a watched key has changed.",
		Arity:   1, Flags: anyState | spec.SkipSlowlog, MoreFlags: (*engine.Ctx).QueuedFlags, Unqueued: true,
		Run: exec,
	}, {
		Name: "discard", Since: "2.0.0",
		Summary: "Drops the queued commands and stops watching keys.",
		Arity:   1, Flags: flags, Unqueued: true,
		Run: discard,
	}, {
		Name: "watch", Syntax: "key [key ...]", Since: "2.2.0",
		Summary: "Makes the next EXEC do nothing if any of these keys changes first.",
		Arity:   -2, Flags: flags, Keys: spec.KeyRange(1, -1, 1, spec.RO), Unqueued: true,
		Run: watch,
	}, {
		Name: "unwatch", Since: "2.2.0",
		Summary: "Stops watching keys.",
		Arity:   1, Flags: flags,
		Run: unwatch,
	}}}
}

func multi(c *engine.Ctx) error {
	if c.Client.Has(engine.InTransaction) {
		return engine.Error("ERR MULTI calls can not be nested")
	}
	c.Client.BeginTransaction()
	return c.Reply.OK()
}

func exec(c *engine.Ctx) error {
	if !c.Client.Has(engine.InTransaction) {
		return engine.Error("ERR EXEC without MULTI")
	}
	return c.RunTransaction()
}

func discard(c *engine.Ctx) error {
	if !c.Client.Has(engine.InTransaction) {
		return engine.Error("ERR DISCARD without MULTI")
	}
	c.Client.DiscardTransaction()
	return c.Reply.OK()
}

func watch(c *engine.Ctx) error {
	if c.Client.Has(engine.InTransaction) {
		return engine.Error("ERR WATCH inside MULTI is not allowed")
	}
	if err := c.Watch(c.Args(1)); err != nil {
		return err
	}
	return c.Reply.OK()
}

func unwatch(c *engine.Ctx) error {
	c.Client.Unwatch()
	return c.Reply.OK()
}
