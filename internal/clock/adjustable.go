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

// A hand shows one time: where it was last put, plus the real time since then unless it is stopped.
type hand struct {
	stopped   bool
	at, since time.Time
}

func (h *hand) read(now time.Time) time.Time {
	if h.stopped {
		return h.at
	}
	return h.at.Add(now.Sub(h.since))
}

func (h *hand) set(now, t time.Time) { h.at, h.since = t, now }

func (h *hand) advance(d time.Duration) { h.at = h.at.Add(d) }

func (h *hand) stop(now time.Time, stopped bool) {
	h.set(now, h.read(now))
	h.stopped = stopped
}

// NewAdjustable returns a clock that agrees with the machine's until it is adjusted.
func NewAdjustable() *Adjustable {
	now := time.Now()
	return &Adjustable{wall: hand{at: now, since: now}, expiry: hand{at: now, since: now}}
}

// Read implements Clock.
func (a *Adjustable) Read() Reading {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	return Reading{Wall: a.wall.read(now), Expiry: a.expiry.read(now).UnixMilli()}
}

func (a *Adjustable) with(f func(now time.Time)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	f(now)
	// Running hands must reach each millisecond together, or a deadline that was converted from one
	// time to the other and back could be off by one.
	if !a.wall.stopped && !a.expiry.stopped {
		fraction := time.Duration(a.wall.read(now).Nanosecond()) % time.Millisecond
		a.expiry.set(now, a.expiry.read(now).Truncate(time.Millisecond).Add(fraction))
	}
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
func (a *Adjustable) StopWall(stopped bool) {
	a.with(func(now time.Time) { a.wall.stop(now, stopped) })
}

// StopExpiry stops or starts expiry time alone. It stops on a whole millisecond, so that what a
// shorter step does to a TTL is not left to chance.
func (a *Adjustable) StopExpiry(stopped bool) {
	a.with(func(now time.Time) {
		if stopped && !a.expiry.stopped {
			a.expiry.set(now, a.expiry.read(now).Truncate(time.Millisecond))
		}
		a.expiry.stop(now, stopped)
	})
}

// AdvanceExpiry moves expiry time alone.
func (a *Adjustable) AdvanceExpiry(d time.Duration) { a.with(func(time.Time) { a.expiry.advance(d) }) }

// Stopped reports which times are standing still.
func (a *Adjustable) Stopped() (wall, expiry bool) {
	a.with(func(time.Time) { wall, expiry = a.wall.stopped, a.expiry.stopped })
	return wall, expiry
}
