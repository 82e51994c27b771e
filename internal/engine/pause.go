package engine

import (
	"time"

	"miniredisd/internal/spec"
)

// A pause holds requests back, unrun, until it is over. The data stays exactly as it is meanwhile:
// nothing is evicted, and a key that falls due is hidden rather than deleted.
type pause struct {
	timer *time.Timer // nil unless there is a pause
	until time.Time
	all   bool // not only writes
	held  map[*waiter]struct{}
}

// Pause holds back writes, or all requests. It can lengthen or widen a pause, but not the reverse.
func (c *Ctx) Pause(d time.Duration, all bool) {
	e, until := c.Engine, time.Now().Add(d)
	p := &e.pause
	p.all = p.all || all
	if p.timer != nil && until.Before(p.until) {
		return
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	p.until = until
	p.timer = time.AfterFunc(d, func() {
		e.mu.Lock()
		defer e.unlock()
		if p.until.Equal(until) {
			e.unpause()
		}
	})
	e.updateGate()
}

// Unpause ends any pause.
func (c *Ctx) Unpause() { c.Engine.unpause() }

func (e *Engine) unpause() {
	p := e.pause
	if p.timer == nil {
		return
	}
	p.timer.Stop()
	e.pause = pause{}
	e.updateGate()
	for w := range p.held {
		e.release(w)
	}
}

func (e *Engine) paused() bool { return e.pause.timer != nil }

// holdBack makes the client wait if a pause applies to a request with these flags.
func (c *Ctx) holdBack(flags spec.Flags) bool {
	p := &c.Engine.pause
	if !c.Engine.paused() || !p.all && flags&(spec.Write|spec.MayReplicate) == 0 {
		return false
	}
	if p.held == nil {
		p.held = map[*waiter]struct{}{}
	}
	w := new(waiter)
	p.held[w] = struct{}{}
	_ = c.wait(w, nil, 0) // There is no handler to return it.
	return true
}
