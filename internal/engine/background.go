package engine

import (
	"runtime/debug"
	"time"

	"miniredisd/internal/latency"
)

// timeSlice is how long background work may keep clients waiting, give or take its last step.
const timeSlice = 250 * time.Microsecond

type background struct {
	nextTick, lastSecond time.Time
	sweep                sweep
	compaction           compaction
	paused               bool
}

// Maintain does one short slice of background work: removing what has expired, freeing garbage,
// writing a snapshot, compacting, and returning memory to the system. It returns how long it can
// wait until the next call.
func (e *Engine) Maintain() time.Duration {
	e.mu.Lock()
	defer e.unlock()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // As in Run.
	if e.halted || e.background.paused || e.busy.reply != nil {
		return time.Second / time.Duration(e.Config().Hz)
	}

	start := time.Now()
	defer func() { e.Stats.BackgroundTime += time.Since(start) }()
	if !start.Before(e.background.nextTick) {
		e.tick(start)
	}
	for e.step() {
		if time.Since(start) > timeSlice {
			return 0
		}
	}
	e.flushQuietly()
	if e.snapshot.running != nil {
		return time.Millisecond // It is waiting for its writer.
	}
	return e.background.nextTick.Sub(start)
}

// flushQuietly flushes what has expired, and anything that an earlier flush left.
func (e *Engine) flushQuietly() {
	_ = e.flushJournal() // No client waits on it, and the journal keeps it for the next try.
}

// SetMaintenance switches all background work on or off.
func (c *Ctx) SetMaintenance(on bool) { c.Engine.background.paused = !on }

// step does a bounded piece of each job, and reports whether any has more to do.
func (e *Engine) step() bool {
	watch := e.startWatch()
	sweeping := e.sweep()
	e.Stats.ExpiryTime += watch.lap(latency.Expiry)
	evicting := !e.paused() && e.evict()
	if e.ctx.followUp {
		e.ctx.afterRequest()
		e.stopTiming()
	}
	watch = e.startWatch() // Eviction and commands record their own events.
	reclaiming := e.Keyspace.Reclaim()
	e.Stats.Reclaimed += e.Keyspace.TakeReclaimed()
	watch.lap(latency.Freeing)
	compacting := e.ctx.compactInBackground(reclaiming)
	trimming := e.Keyspace.Arena().Trim()
	watch.lap(latency.Compaction)
	saving := e.ctx.stepSnapshot()
	watch.lap(latency.Snapshot)
	return saving || sweeping || evicting || reclaiming || compacting || trimming
}

// tick runs hz times a second.
func (e *Engine) tick(now time.Time) {
	b, stats := &e.background, &e.Stats
	b.nextTick = now.Add(time.Second / time.Duration(e.Config().Hz))
	b.sweep.running = true
	e.flushQuietly() // A long sweep does not wait for its end.
	if e.Storage != nil {
		e.ctx.ReadClock()
		e.Storage.Tick(&e.ctx)
	}
	e.ctx.tickCompaction(now)
	stats.NoteMemory(e.Keyspace.Arena().Used(), now)
	e.timing.calibrate()

	if elapsed := now.Sub(b.lastSecond); elapsed >= time.Second {
		b.lastSecond = now
		stats.sampleRates(elapsed)
		e.Keyspace.Arena().Age()
		e.logStatus(now)
		e.closeIdleClients()
	}
}
