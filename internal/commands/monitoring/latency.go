package monitoring

import (
	"fmt"
	"maps"
	"slices"

	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/latency"
	"miniredisd/internal/spec"
)

func latencyCommand() engine.Command {
	const (
		since = "2.8.13"
		flags = operator | spec.NoScript
		tips  = "nondeterministic_output request_policy:all_nodes response_policy:special"
	)
	return engine.Command{
		Name: "latency", Since: since, Summary: "Shows what has kept clients waiting, and how long commands take.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "latest", Since: since,
			Summary: "Gives each event's name, the time and milliseconds of its last spike, and those of its longest.",
			Arity:   2, Flags: flags, Tips: tips,
			Run: latest,
		}, {
			Name: "history", Syntax: "event", Since: since,
			Summary: "Gives the time and milliseconds of an event's last 160 spikes.",
			Arity:   3, Flags: flags, Tips: tips,
			Run: history,
		}, {
			Name: "graph", Syntax: "event", Since: since,
			Summary: "Draws an event's spikes as text.",
			Arity:   3, Flags: flags, Tips: tips,
			Run: graph,
		}, {
			Name: "doctor", Since: since,
			Summary: "Sums up the spikes in words, with advice.",
			Arity:   2, Flags: flags, Tips: tips,
			Run: doctor,
		}, {
			Name: "reset", Syntax: "[event [event ...]]", Since: since,
			Summary: "Forgets the spikes of some events, or of all.",
			Arity:   -2, Flags: flags, Tips: "request_policy:all_nodes response_policy:agg_sum",
			Run: reset,
		}, {
			Name: "histogram", Syntax: "[command [command ...]]", Since: "7.0.0",
			Summary: "Counts the calls of some commands, or of all, that took up to 1, 2, 4 and so on microseconds.",
			Arity:   -2, Flags: flags, Tips: tips,
			Run: histogram,
		}, help.Subcommand(since)},
	}
}

func eventsOf(c *engine.Ctx) []latency.Event { return slices.Sorted(maps.Keys(c.Engine.Events)) }

func latest(c *engine.Ctx) error {
	r := c.Reply
	r.Array(len(c.Engine.Events))
	for _, event := range eventsOf(c) {
		h := c.Engine.Events[event]
		r.Array(4)
		r.BulkString(string(event))
		r.Int64(h.Latest().Second)
		r.Int64(h.Latest().Milliseconds)
		r.Int64(h.Longest)
	}
	return nil
}

func history(c *engine.Ctx) error {
	h := c.Engine.Events[latency.Event(c.Arg(2))]
	if h == nil {
		return c.Reply.Array(0)
	}
	c.Reply.Array(len(h.Spikes))
	for _, spike := range h.Spikes {
		c.Reply.Array(2)
		c.Reply.Int64(spike.Second)
		c.Reply.Int64(spike.Milliseconds)
	}
	return nil
}

func graph(c *engine.Ctx) error {
	event := latency.Event(c.Arg(2))
	h := c.Engine.Events[event]
	if h == nil {
		return fmt.Errorf("ERR No samples available for event '%.128s'", event)
	}
	return c.Reply.Text(draw(event, h, c.Now.Wall.Unix()))
}

func reset(c *engine.Ctx) error {
	events := c.Engine.Events
	before := len(events)
	if c.Argc() == 2 {
		clear(events)
	}
	for _, name := range c.Args(2) {
		delete(events, latency.Event(name))
	}
	return c.Reply.Int(before - len(events))
}

func histogram(c *engine.Ctx) error {
	c.Engine.SettleTimes()
	stats := &c.Engine.Stats
	commands := slices.DeleteFunc(commandsNamed(c), func(command *engine.Command) bool { return stats.Of(command).Histogram.Len() == 0 })
	r := c.Reply
	r.Map(len(commands))
	for _, command := range commands {
		h := &stats.Of(command).Histogram
		r.Field(command.FullName).Map(2)
		r.Field("calls").Int64(h.Len())
		buckets := maps.Collect(h.Doublings())
		r.Field("histogram_usec").Map(len(buckets))
		for bound, calls := range h.Doublings() {
			r.Int64((bound + bound/128).Microseconds()) // Redis's bounds, which dashboards have as labels: 16, 33, 66, 132.
			r.Int64(calls)
		}
	}
	return nil
}

// commandsNamed returns the commands that the arguments name, each once and with its subcommands,
// or else all.
func commandsNamed(c *engine.Ctx) (named []*engine.Command) {
	table := c.Engine.Commands
	if c.Argc() == 2 {
		return slices.Collect(table.All())
	}
	seen := map[*engine.Command]bool{nil: true}
	add := func(command *engine.Command) {
		if !seen[command] {
			seen[command], named = true, append(named, command)
		}
	}
	for _, name := range c.Args(2) {
		command := table.FindFull(name)
		if add(command); command != nil {
			for i := range command.Subcommands {
				add(&command.Subcommands[i])
			}
		}
	}
	return named
}
