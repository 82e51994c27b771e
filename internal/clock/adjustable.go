package clock

import (
	"sync"
	"time"
)

// Adjustable is a clock for tests, whose wall time and expiry time can each be stopped and moved.
// It is safe for concurrent use.
type Adjustable struct {
	mu           sync.Mutex
	wall, expiry hand
}

// A hand shows one time: real time plus an offset while it runs, or else where it stopped.
type hand struct {
	stopped bool
	at      time.Time
	offset  time.Duration
}

func (h *hand) read(now time.Time) time.Time {
	if h.stopped {
		return h.at
	}
	return now.Add(h.offset)
}

func (h *hand) set(now, t time.Time) { h.at, h.offset = t, t.Sub(now) }

func (h *hand) advance(d time.Duration) { h.at, h.offset = h.at.Add(d), h.offset+d }

func (h *hand) stop(now time.Time, stopped bool) {
	h.set(now, h.read(now))
	h.stopped = stopped
}

// NewAdjustable returns a clock that agrees with the machine's until it is adjusted.
func NewAdjustable() *Adjustable { return new(Adjustable) }

// Read implements Clock.
func (a *Adjustable) Read() (r Reading) {
	a.with(func(now time.Time) { r = Reading{Wall: a.wall.read(now), Expiry: a.expiry.read(now).UnixMilli()} })
	return r
}

func (a *Adjustable) with(f func(now time.Time)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f(time.Now())
}

// Freeze stops both times.
func (a *Adjustable) Freeze() { a.stop(true) }

// Resume lets both times run on from where they are.
func (a *Adjustable) Resume() { a.stop(false) }

func (a *Adjustable) stop(stopped bool) {
	a.with(func(now time.Time) {
		a.wall.stop(now, stopped)
		a.expiry.stop(now, stopped)
	})
}

// Advance moves both times.
func (a *Adjustable) Advance(d time.Duration) {
	a.with(func(time.Time) {
		a.wall.advance(d)
		a.expiry.advance(d)
	})
}

// SetWall moves wall time alone.
func (a *Adjustable) SetWall(t time.Time) { a.with(func(now time.Time) { a.wall.set(now, t) }) }

// StopWall stops or starts wall time alone.
func (a *Adjustable) StopWall(stopped bool) { a.with(func(now time.Time) { a.wall.stop(now, stopped) }) }

// StopExpiry stops or starts expiry time alone.
func (a *Adjustable) StopExpiry(stopped bool) {
	a.with(func(now time.Time) { a.expiry.stop(now, stopped) })
}

// AdvanceExpiry moves expiry time alone.
func (a *Adjustable) AdvanceExpiry(d time.Duration) { a.with(func(time.Time) { a.expiry.advance(d) }) }

// Stopped reports which times are standing still.
func (a *Adjustable) Stopped() (wall, expiry bool) {
	a.with(func(time.Time) { wall, expiry = a.wall.stopped, a.expiry.stopped })
	return wall, expiry
}
