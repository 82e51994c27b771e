package backend

import (
	"sync"
	"time"

	"miniredisd/internal/engine"
)

// A janitor does the engine's background work, less often the longer the server has been idle.
// A steady beat would make a thousand idle servers costly, and a month's sleep in a synctest bubble
// slow. And it gives up in the end, since synctest reports a deadlock only once no timer is left.
type janitor struct {
	engine  *engine.Engine
	working sync.Mutex // held during work, which takes the engine's lock

	mu      sync.Mutex // may be taken under the engine's lock
	timer   *time.Timer
	idle    time.Duration
	stopped bool
}

const (
	beat     = 100 * time.Millisecond
	slowdown = 16 // The wait is this part of the time spent idle, if that is longer than a beat.
	giveUp   = 10 * 365 * 24 * time.Hour
)

func (j *janitor) start(e *engine.Engine) {
	j.engine = e
	j.mu.Lock()
	defer j.mu.Unlock()
	j.timer = time.AfterFunc(beat, j.work)
}

func (j *janitor) work() {
	j.working.Lock()
	defer j.working.Unlock()
	wait := j.engine.Maintain()

	j.mu.Lock()
	defer j.mu.Unlock()
	if wait > 0 {
		wait = max(wait, j.idle/slowdown)
	}
	if j.idle += wait; !j.stopped && j.idle < giveUp {
		j.timer.Reset(wait)
	}
}

// rouse says that the server is in use.
func (j *janitor) rouse() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.idle > slowdown*beat && !j.stopped {
		j.timer.Reset(beat)
	}
	j.idle = 0
}

func (j *janitor) stop() {
	j.mu.Lock()
	j.stopped = true
	j.timer.Stop()
	j.mu.Unlock()

	j.working.Lock()
	defer j.working.Unlock()
}
