package engine

import (
	"sync/atomic"
	"time"
)

// LoopStats are the figures of the event loops, which count them without the lock. A cycle is one
// time round, without the wait or the background work.
type LoopStats struct {
	Cycles, Nanoseconds, Longest atomic.Int64
}

// Cycle counts one.
func (l *LoopStats) Cycle(d time.Duration) {
	took := int64(d)
	l.Cycles.Add(1)
	l.Nanoseconds.Add(took)
	for longest := l.Longest.Load(); took > longest && !l.Longest.CompareAndSwap(longest, took); {
		longest = l.Longest.Load()
	}
}

func (l *LoopStats) reset() {
	l.Cycles.Store(0)
	l.Nanoseconds.Store(0)
	l.Longest.Store(0)
}

// Rates are how fast some counters grew over the last whole second.
type Rates struct {
	Commands, BytesIn, BytesOut, Cycles, CycleNanoseconds Rate
}

// A Rate is that of one counter.
type Rate struct {
	PerSecond float64
	before    int64
}

func (r *Rate) sample(count int64, elapsed time.Duration) {
	r.PerSecond, r.before = float64(count-r.before)/elapsed.Seconds(), count
}

func (s *Stats) sampleRates(elapsed time.Duration) {
	r := &s.Rates
	r.Commands.sample(s.Commands, elapsed)
	r.BytesIn.sample(s.Traffic.BytesIn.Load(), elapsed)
	r.BytesOut.sample(s.Traffic.BytesOut.Load(), elapsed)
	r.Cycles.sample(s.Loop.Cycles.Load(), elapsed)
	r.CycleNanoseconds.sample(s.Loop.Nanoseconds.Load(), elapsed)
}

// NoteMemory keeps the peak up to date.
func (s *Stats) NoteMemory(used int64, now time.Time) {
	if used > s.PeakMemory || s.PeakTime.IsZero() {
		s.PeakMemory, s.PeakTime = used, now
	}
}
