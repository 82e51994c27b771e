package engine

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// A panic under the lock is a bug, and may have left any structure half changed. Going on could
// give wrong replies and save them over good files, so the engine crashes: it halts for good.
//
//   - No request runs afterwards, and the batch that panicked gets no replies.
//   - The running snapshot is dropped without another look at the data, and none follows.
//   - The journal keeps the whole commands that it has been given, and never gets the EXEC of a
//     transaction that was under way. So nothing that records may be deferred.
//   - The lock is let go and the host is told to stop. The process lives on.
//
// The recovery sits in the deferred call that unlocks, so it is paid once a batch.

const errCrashed = Error("the server has hit a bug and is stopping")

// Crashed returns the panic that halted the engine, or nil. It needs no lock.
func (e *Engine) Crashed() error {
	if err := e.crashed.Load(); err != nil {
		return *err
	}
	return nil
}

// unlock is to be deferred by whatever takes the lock outside a batch.
func (e *Engine) unlock() {
	defer e.mu.Unlock()
	if value := recover(); value != nil {
		e.crash(value, backgroundWork)
	}
}

const backgroundWork = "background work"

// unlockAfterBatch is unlock for a call that has an outcome.
func (e *Engine) unlockAfterBatch(outcome *Outcome) {
	defer e.mu.Unlock()
	if value := recover(); value != nil {
		e.crash(value, e.ctx.activity())
	}
	if e.crashed.Load() != nil {
		*outcome = Outcome{Close: true, Killed: true}
	}
}

// unlockAndPassOn is unlock for a caller that must not go on as if its work had been done.
func (e *Engine) unlockAndPassOn() {
	defer e.mu.Unlock()
	if value := recover(); value != nil {
		e.crash(value, backgroundWork)
		panic(value)
	}
}

// Guard calls f without the lock. If that panics, as Locked may, the engine crashes and Guard returns.
func (e *Engine) Guard(f func()) {
	defer func() {
		if value := recover(); value != nil {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.crash(value, backgroundWork)
		}
	}()
	f()
}

// activity names the innermost request. The name comes from the table, so it is no client's text.
func (c *Ctx) activity() string {
	command := c.Command
	if !c.Nested() && len(c.args) > 0 { // It may not have got as far as its handler.
		command = c.Engine.Commands.Resolve(c.args)
	}
	if command == nil {
		return "a request"
	}
	return "the command " + command.FullName
}

// crash must be called while the panic's frames are still on the stack.
func (e *Engine) crash(value any, during string) {
	if e.Crashed() != nil {
		return // What follows from the damage says nothing new.
	}
	stack := panicStack()
	err := fmt.Errorf("panic in %s: %v, at %s", during, value, stack[0])
	e.crashed.Store(&err)
	e.halted = true
	if running := e.snapshot.running; running != nil {
		running.Abandon()
	}
	e.setBusy(nil) // No script will end now, and somebody may be waiting for that.
	e.Logger.Error("Stopping without saving, after a bug in miniredisd",
		"in", during, "panic", fmt.Sprint(value), "stack", strings.Join(stack, " < "))
	e.Host.Shutdown()
}

// panicStack lists the calls that led to the panic, innermost first. Unlike debug.Stack it leaves
// out their arguments, which may be pieces of values or passwords.
func panicStack() (stack []string) {
	const searched, shown = 4096, 40
	counters := make([]uintptr, searched)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "runtime.gopanic" {
			stack = stack[:0] // Those were handling the panic, or passing it on as Lua does.
		} else if len(stack) > 0 || !strings.HasPrefix(frame.Function, "runtime.") {
			stack = append(stack, fmt.Sprintf("%s %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line))
		}
	}
	return stack[:min(len(stack), shown)]
}
