// Package monitoring has the commands that show what the server is doing and how long it takes:
// MONITOR, SLOWLOG and LATENCY. The engine does the measuring, and package latency keeps the records.
package monitoring

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// operator is the flags of a command that is for whoever runs the server, in any state.
const operator = spec.Admin | spec.Loading | spec.Stale

// Family returns the commands.
func Family() engine.Family {
	return engine.Family{Group: "server", Commands: []engine.Command{slowLogCommand(), latencyCommand(), {
		Name: "monitor", Since: "1.0.0",
		Summary: "Streams a line for each command that any client runs, until RESET.",
		Arity:   1, Flags: operator | spec.NoScript,
		Run: monitor,
	}}}
}

func monitor(c *engine.Ctx) error {
	switch {
	case c.Nested():
		return engine.Error("ERR MONITOR isn't allowed for DENY BLOCKING client")
	case c.Client.Has(engine.Monitoring):
		return nil // As in Redis, nothing interrupts the stream.
	}
	c.Client.StartMonitoring()
	return c.Reply.OK()
}
