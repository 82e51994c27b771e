package storage

import (
	"errors"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/snapshot"
	"miniredisd/persist/aof"
	"miniredisd/persist/rdb"
)

const errRewriting = engine.Error("ERR Background append only file rewriting already in progress")

// rewrites is the state of rewriting the append-only file. A rewrite is first prepared, which waits
// for the disk on another goroutine, and then runs as a snapshot.
type rewrites struct {
	prepared           chan preparation // not nil between the two
	running, scheduled bool
	count, failures    int64 // failures are those since the last success

	began        time.Time
	lastDuration time.Duration
}

type preparation struct {
	rewrite *aof.Rewrite
	format  aof.Format
	err     error
}

// RewriteInBackground starts rewriting the AOF, or reports that this has been scheduled to follow
// a transaction or another snapshot. While the AOF is off, it writes one all the same.
func (s *Storage) RewriteInBackground(c *engine.Ctx) (scheduled bool, err error) {
	if s.rewrites.running {
		return false, errRewriting
	}
	if s.rewrites.scheduled = mustWait(c); s.rewrites.scheduled {
		return true, nil
	}
	return false, s.startRewrite(c)
}

// rewriteNow rewrites the AOF while every client waits. No snapshot may be running.
func (s *Storage) rewriteNow(c *engine.Ctx) error {
	if err := s.startRewrite(c); err != nil {
		return err
	}
	return c.FinishSnapshot()
}

// rewriteIfDue takes a rewrite that no client is waiting for a step further.
func (s *Storage) rewriteIfDue(c *engine.Ctx) {
	state := &s.rewrites
	switch {
	case c.Snapshot() != nil:
	case len(state.prepared) > 0:
		_ = s.startRewrite(c) // A failure has been logged.
	case state.prepared == nil && s.rewriteIsDue(c):
		s.prepareRewrite(c)
	}
}

func (s *Storage) rewriteIsDue(c *engine.Ctx) bool {
	state, a, settings := &s.rewrites, &s.appending, c.Engine.Config()
	rested := func(pause time.Duration) bool {
		return state.failures == 0 || time.Since(state.began) > pause+2*state.lastDuration
	}
	switch {
	case state.scheduled:
		return true
	case a.needsRewrite():
		return rested(retryAfter)
	case !a.whole || settings.AutoRewritePercentage == 0:
		return false
	}
	// Each failure leaves one more incremental file, and this rewrite can wait.
	const mostDoublings = 9
	size, base, _ := a.log.Sizes()
	growth := 100 * float64(size-base) / float64(max(base, 1))
	return size > settings.AutoRewriteMinSize && growth >= float64(settings.AutoRewritePercentage) &&
		rested(retryAfter<<min(state.failures, mostDoublings))
}

func (s *Storage) prepareRewrite(c *engine.Ctx) {
	a, settings, prepared := &s.appending, c.Engine.Config(), make(chan preparation, 1)
	s.rewrites.prepared, s.rewrites.began = prepared, time.Now()
	err := s.claimFolder(settings)
	if err == nil && a.log == nil {
		s.relate(c, apart) // Another server may have used the folder.
		a.log = s.folder(settings).NewLog(policyOf(settings))
	}
	if err != nil {
		prepared <- preparation{err: err}
		return
	}
	format := aof.Commands
	if settings.AOFUseRDBPreamble {
		format = aof.RDB
	}
	go func(log *aof.Log) {
		rewrite, err := log.NewRewrite(format)
		prepared <- preparation{rewrite, format, err}
	}(a.log)
}

// startRewrite takes the snapshot, and moves the log to a new file at the same instant. It waits
// for the preparation if need be.
func (s *Storage) startRewrite(c *engine.Ctx) error {
	state := &s.rewrites
	if state.prepared == nil {
		s.prepareRewrite(c)
	}
	p := <-state.prepared
	state.prepared, state.scheduled = nil, false
	if p.err == nil {
		if p.err = p.rewrite.Switch(); p.err != nil {
			p.rewrite.Abort()
		}
	}
	if p.err != nil {
		s.rewriteEnded(c, p.err)
		return p.err
	}
	if logger := c.Engine.Logger; !s.appending.whole && s.lineage.relation != ahead {
		p.rewrite.KeepOld(func(dir string) {
			logger.Warn("Replacing an AOF that was not loaded. Keeping a copy of it", "copy", dir)
		})
	}
	if s.appending.building() {
		s.startJournal(c)
	}
	state.running = true
	state.count++
	if p.format == aof.Commands {
		c.StartCommandSnapshot(p.rewrite, s.rewriteEnded)
	} else {
		c.StartSnapshot(p.rewrite, s.rewriteEnded, rdb.Aux{Name: "aof-base", Value: "1"})
	}
	return nil
}

func (s *Storage) rewriteEnded(c *engine.Ctx, err error) {
	state, a := &s.rewrites, &s.appending
	state.running, state.lastDuration = false, time.Since(state.began)
	switch {
	case err == nil:
		state.failures = 0
		c.Engine.Logger.Info("Rewrote the AOF", "took", state.lastDuration.Round(time.Millisecond))
		if a.whole = c.Engine.HasJournal(); a.whole {
			_ = s.flush(c) // It takes note of whether the log has been mended.
		}
	case !errors.Is(err, snapshot.ErrCancelled):
		state.failures++
		c.Engine.Logger.Warn("Cannot rewrite the AOF", "error", err)
		if s.confirm(c, err); a.building() {
			s.setLogFailure(c, err)
		}
	}
	if !a.whole {
		s.closeLog(c)
	}
	s.confirm(c, nil)
}

// stopRewrite abandons a rewrite, however far it has got.
func (s *Storage) stopRewrite(c *engine.Ctx) {
	if s.dropPreparation(); s.rewrites.running {
		c.CancelSnapshot()
	}
}

func (s *Storage) dropPreparation() {
	if s.rewrites.prepared == nil {
		return
	}
	if p := <-s.rewrites.prepared; p.err == nil {
		p.rewrite.Abort()
	}
	s.rewrites.prepared = nil
}

func (s *Storage) reportLog(c *engine.Ctx, r *report) {
	state, a := &s.rewrites, &s.appending
	due := state.scheduled || state.prepared != nil || a.needsRewrite()
	// Between being due and running there is at most a tick, unless something is in the way.
	waiting := !state.running && due && (c.Snapshot() != nil || state.failures > 0)
	underWay := state.running || due && !waiting

	r.flag("aof_enabled", a.wanted)
	r.flag("aof_rewrite_in_progress", underWay)
	r.flag("aof_rewrite_scheduled", waiting)
	r.int("aof_last_rewrite_time_sec", int64(state.lastDuration.Seconds()))
	r.elapsed("aof_current_rewrite_time_sec", state.running, state.began)
	r.status("aof_last_bgrewrite_status", state.failures > 0)
	r.int("aof_rewrites", state.count)
	r.int("aof_rewrites_consecutive_failures", state.failures)
	r.status("aof_last_write_status", a.failure != nil)
	if !a.wanted {
		return
	}
	var size, base, pending, delayed int64
	var syncing bool
	if a.log != nil {
		size, base, pending = a.log.Sizes()
		syncing, delayed = a.log.Syncs()
	}
	r.int("aof_current_size", size)
	r.int("aof_base_size", base)
	r.flag("aof_pending_rewrite", waiting)
	r.int("aof_buffer_length", pending)
	r.flag("aof_pending_bio_fsync", syncing)
	r.int("aof_delayed_fsync", a.delayed+delayed)
}
