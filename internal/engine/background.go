package engine

import "time"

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
	defer e.mu.Unlock()
	if e.halted || e.background.paused || e.busy.reply != nil {
		return time.Second / time.Duration(e.Config().Hz)
	}

	start := time.Now()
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
	sweeping := e.sweep()
	evicting := !e.paused() && e.evict()
	if e.ctx.followUp {
		e.ctx.afterRequest()
		e.Stats.time(nil)
	}
	reclaiming := e.Keyspace.Reclaim()
	compacting := e.ctx.compactInBackground(reclaiming)
	trimming := e.Keyspace.Arena().Trim()
	saving := e.ctx.stepSnapshot()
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
	stats.PeakMemory = max(stats.PeakMemory, e.Keyspace.Arena().Used())

	if elapsed := now.Sub(b.lastSecond); elapsed >= time.Second {
		b.lastSecond = now
		stats.OpsPerSecond = int64(float64(stats.Commands-stats.commandsBefore) / elapsed.Seconds())
		stats.commandsBefore = stats.Commands
		e.Keyspace.Arena().Age()
		e.closeIdleClients()
	}
}
