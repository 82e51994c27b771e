// Package clock tells the engine the time.
//
// There are three times. Expiry time is what deadlines are stored in and compared with. Wall
// time is what clients see and send: TIME, EXPIREAT, EXPIRETIME. Real time measures timeouts
// and comes straight from package time. In production the first two are the same. A test can
// move wall time alone, which changes the date and leaves every remaining TTL as it was.
package clock

import (
	"math"
	"sync"
	"time"
)

// A Clock gives readings. The engine takes one for each batch of commands.
type Clock interface {
	Read() Reading
}

// A Reading is one instant.
type Reading struct {
	Wall   time.Time
	Expiry int64 // milliseconds since 1970
}

// ToExpiry converts wall time to expiry time, both in milliseconds.
func (r Reading) ToExpiry(wall int64) int64 { return shift(wall, r.Expiry-r.Wall.UnixMilli()) }

// ToWall converts expiry time to wall time, both in milliseconds.
func (r Reading) ToWall(expiry int64) int64 { return shift(expiry, r.Wall.UnixMilli()-r.Expiry) }

// shift adds without wrapping around, since clients may name any int64 as a time.
func shift(t, by int64) int64 {
	if by > 0 {
		return min(t, math.MaxInt64-by) + by
	}
	return max(t, math.MinInt64-by) + by
}

// System is the machine's clock.
type System struct{}

// Read implements Clock.
func (System) Read() Reading {
	now := time.Now()
	return Reading{Wall: now, Expiry: now.UnixMilli()}
}

// Manual is a clock that stands still until it is moved. It is safe for concurrent use.
type Manual struct {
	mu     sync.Mutex
	wall   time.Time
	expiry time.Time
}

// NewManual returns a clock that shows start.
func NewManual(start time.Time) *Manual { return &Manual{wall: start, expiry: start} }

// Read implements Clock.
func (m *Manual) Read() Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Reading{Wall: m.wall, Expiry: m.expiry.UnixMilli()}
}

// Advance moves both times.
func (m *Manual) Advance(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wall, m.expiry = m.wall.Add(d), m.expiry.Add(d)
}

// SetWall moves wall time alone.
func (m *Manual) SetWall(t time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wall = t
}
