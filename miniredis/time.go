package miniredis

import "time"

// There are two times. TTLs run on one, which at first stands still. The other is the date, which
// TIME, EXPIREAT and stream IDs go by, and which at first is the machine's. The timeouts of blocking
// commands always take real time.

// FastForward takes a duration from every TTL, and expires what has none left. The date stays.
func (m *Miniredis) FastForward(duration time.Duration) { m.backend.Age(duration) }

// SetTime stops the date at t, and leaves TTLs as they are unless [Miniredis.ClockTTL] is on. The
// zero Time goes back to the machine's date.
func (m *Miniredis) SetTime(t time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	clock, stopped := m.backend.Clock, !t.IsZero()
	if !stopped {
		t = time.Now()
	}
	clock.StopWall(stopped)
	passed := t.Sub(clock.Read().Wall)
	if clock.SetWall(t); m.clockTTL {
		clock.StopExpiry(stopped)
		m.backend.Age(max(passed, 0))
	}
}

// ClockTTL makes TTLs run down as the date goes forward, by itself or through SetTime. Inside a
// testing/synctest bubble, time.Sleep then expires keys.
func (m *Miniredis) ClockTTL(enabled bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clockTTL = enabled
	dateStopped, _ := m.backend.Clock.Stopped()
	m.backend.Clock.StopExpiry(!enabled || dateStopped)
}

// FreezeClock stops both the date and TTLs, as TESTING CLOCK FREEZE does.
func (m *Miniredis) FreezeClock() { m.backend.Clock.Freeze() }

// ResumeClock lets both run on from where they are, as TESTING CLOCK RESUME does.
func (m *Miniredis) ResumeClock() { m.backend.Clock.Resume() }

// AdvanceClock is FastForward that moves the date too, as TESTING CLOCK ADVANCE does.
func (m *Miniredis) AdvanceClock(d time.Duration) {
	m.backend.Clock.Advance(d)
	m.backend.Age(0)
}
