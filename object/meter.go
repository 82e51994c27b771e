package object

import (
	"math/rand/v2"
	"slices"
)

// A Measure is what the access field is being used for. The eviction policy decides.
type Measure uint8

// The measures.
const (
	LastUse    Measure = iota // a tick of the clock in ticks.go
	LastChange                // the same, but reading the key leaves it alone
	Frequency                 // 16 bits for the minute of the last use, and 8 for a counter
	Place                     // where the key is in its database's queue, which the keyspace keeps
)

const (
	// newCount is where a counter starts, so that a new key outlasts those that have decayed.
	newCount   = 5
	maxCount   = 255
	minuteMask = 1<<16 - 1
)

// A Meter keeps entries' access fields, and reads them.
//
// A change of measure visits no entry. A flag in each says whether its field holds a time, so one
// from before the change still gets a fair reading, where in Redis it would be noise.
type Meter struct {
	measure      Measure
	clock        ticks
	switched     int64 // the tick when the measure last became a time
	logFactor    uint64
	decayMinutes int64
	random       rand.PCG
}

// Configure sets the measure, and how counters rise and decay.
func (m *Meter) Configure(measure Measure, logFactor, decayMinutes int) {
	if !m.Times() {
		m.switched = m.clock.now
	}
	m.measure, m.logFactor, m.decayMinutes = measure, uint64(logFactor), int64(decayMinutes)
}

// Clone returns a copy that another goroutine may use. Time stands still for it.
func (m *Meter) Clone() *Meter {
	clone := *m
	clone.clock.marks = slices.Clone(m.clock.marks)
	return &clone
}

// Measure returns what the field is being used for.
func (m *Meter) Measure() Measure { return m.measure }

// Times reports whether the measure is a time, so that Idle means something.
func (m *Meter) Times() bool { return m.measure <= LastChange }

// SetTime tells the meter the time, in milliseconds.
func (m *Meter) SetTime(now int64) { m.clock.set(now / 1000) }

// Tick makes later uses count as more recent than earlier ones, even within a second.
func (m *Meter) Tick() { m.clock.hurry() }

// Used records a use of an entry.
func (m *Meter) Used(o *Object) {
	switch m.measure {
	case LastUse:
		o.SetAccess(uint32(m.clock.now))
	case Frequency:
		m.count(o)
	case LastChange, Place:
	}
}

// Changed records a change to an entry. Unless it is new, Used has been called as well.
func (m *Meter) Changed(o *Object) {
	if m.Times() {
		o.SetAccess(uint32(m.clock.now))
	} else if m.measure == Frequency && o.timed() {
		m.SetFrequency(o, newCount)
	}
}

// Recency returns a number that is greater for an entry that was used later.
func (m *Meter) Recency(o *Object) int64 {
	if !o.timed() {
		return m.switched
	}
	return m.clock.now - (m.clock.now-int64(o.Access()))&AccessMask
}

// Idle returns the seconds since an entry was last used.
func (m *Meter) Idle(o *Object) int64 { return m.clock.secondsSince(m.Recency(o)) }

// SetIdle backdates an entry's last use, if the measure is a time.
func (m *Meter) SetIdle(o *Object, seconds int64) {
	if m.Times() {
		o.SetAccess(uint32(max(m.clock.before(seconds), m.clock.now-AccessMask)))
	}
}

// Frequency returns an entry's counter, less what has decayed, and the minutes since its last use.
func (m *Meter) Frequency(o *Object) (count int, idleMinutes int64) {
	if o.timed() {
		count, idleMinutes = newCount, min(m.Idle(o)/60, minuteMask)
	} else {
		count, idleMinutes = int(o.Access()&maxCount), (m.minute()-int64(o.Access()>>8))&minuteMask
	}
	if m.decayMinutes > 0 && idleMinutes >= m.decayMinutes {
		count = max(count-int(idleMinutes/m.decayMinutes), 0)
	}
	return count, idleMinutes
}

// SetFrequency sets an entry's counter, if the measure is Frequency.
func (m *Meter) SetFrequency(o *Object, count uint8) {
	if m.measure == Frequency {
		o.SetUntimed(uint32(m.minute())<<8 | uint32(count))
	}
}

// count raises a counter with a chance that falls as it rises, so that n uses take it to about the
// square root of n, and eight bits can tell ten uses from a hundred thousand.
func (m *Meter) count(o *Object) {
	count, _ := m.Frequency(o)
	odds := uint64(max(count-newCount, 0))*m.logFactor + 1
	if count < maxCount && (m.random.Uint64()>>40)*odds < 1<<24 {
		count++
	}
	m.SetFrequency(o, uint8(count))
}

func (m *Meter) minute() int64 { return m.clock.second / 60 }
