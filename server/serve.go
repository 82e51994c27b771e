package server

import (
	"context"
	"net"

	"miniredisd/internal/engine"
)

// ServeEngine is how package miniredis serves an engine of its own, which outlives the call.
// Other programs use [Start].
//
// It returns once the context has ended, and the listener and every connection are closed. It uses
// the portable transport, as an event loop ties up a thread and a test may run a thousand servers.
// Background work is left to the caller.
func ServeEngine(ctx context.Context, e *engine.Engine, listener net.Listener) {
	s := &Server{engine: e, logger: e.Logger, patience: patience, stopping: ctx}
	s.accept(listener)
	s.running.Wait()
}
