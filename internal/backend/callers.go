package backend

import (
	"bytes"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// callers are the goroutines on which a run calls the test's own code.
type callers struct {
	group  sync.WaitGroup
	active atomic.Int64 // spares most calls of wait a look at the stack
}

func (c *callers) start(f func()) { c.group.Go(func() { c.call(f) }) }

func (c *callers) call(f func()) {
	c.active.Add(1)
	defer c.active.Add(-1)
	f()
}

// wait returns when all have ended, or at once to one of them, which would wait for itself. Close
// takes no argument that could say who calls it, so only the stack can tell.
func (c *callers) wait() {
	if c.active.Load() > 0 {
		call := runtime.FuncForPC(reflect.ValueOf((*callers).call).Pointer()).Name()
		if bytes.Contains(debug.Stack(), []byte(call)) {
			return
		}
	}
	c.group.Wait()
}
