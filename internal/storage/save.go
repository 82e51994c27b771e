package storage

import (
	"errors"
	"slices"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/snapshot"
	"miniredisd/internal/vfs"
)

const (
	errSaving     = engine.Error("ERR Background save already in progress")
	errNested     = engine.Error("ERR Command not allowed inside a transaction")
	errCannotSave = engine.Error("MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. " +
		"Commands that may modify the data set are disabled, because this instance is configured to report errors during writes " +
		"if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error.")

	// retryAfter is the pause between attempts to save, once one has failed.
	retryAfter = time.Second
)

// saves is the state of writing the dump.
type saves struct {
	running, scheduled bool
	count, failures    int64 // failures are those in the background, since the last success

	changesSaved       int64 // the engine's count of changes at the instant of the last dump
	began, lastSuccess time.Time
	lastDuration       time.Duration
}

// LastSave returns when the dump was last written, or else when the server started.
func (s *Storage) LastSave() time.Time { return s.saves.lastSuccess }

// Save writes the dump, while every client waits.
func (s *Storage) Save(c *engine.Ctx) error {
	if c.Nested() {
		return errNested
	} else if s.saves.running {
		return errSaving
	}
	_ = c.FinishSnapshot() // It is someone else's, and they are told.
	if err := s.startSave(c, false); err != nil {
		return err
	}
	return c.FinishSnapshot()
}

// SaveInBackground starts writing the dump, or reports that it has been scheduled to follow a
// transaction, or a snapshot that is running for another purpose.
func (s *Storage) SaveInBackground(c *engine.Ctx) (scheduled bool, err error) {
	if s.saves.running {
		return false, errSaving
	}
	if s.saves.scheduled = mustWait(c); s.saves.scheduled {
		return true, nil
	}
	return false, s.startSave(c, true)
}

func (s *Storage) startSave(c *engine.Ctx, background bool) error {
	path, changes := dumpPath(c.Engine.Config()), c.Engine.Stats.Changes
	s.saves.began = time.Now()
	ended := func(c *engine.Ctx, err error) { s.saveEnded(c, err, changes, background) }

	var draft *vfs.Draft
	err := s.claim(path)
	if err == nil {
		draft, err = vfs.NewDraft(s.fs, path)
	}
	if err != nil {
		ended(c, err)
		return err
	}
	s.saves.running = true
	s.saves.count++
	c.StartSnapshot(draft, ended, s.remarks(c)...)
	return nil
}

func (s *Storage) saveEnded(c *engine.Ctx, err error, changes int64, background bool) {
	state, now := &s.saves, time.Now()
	if state.running = false; background {
		state.lastDuration = now.Sub(state.began)
	}
	switch {
	case err == nil:
		state.failures, state.changesSaved, state.lastSuccess = 0, changes, now
		c.Engine.Logger.Info("Saved", "file", dumpPath(c.Engine.Config()), "took", now.Sub(state.began).Round(time.Millisecond))
	case !errors.Is(err, snapshot.ErrCancelled):
		if background {
			state.failures++
		}
		c.Engine.Logger.Warn("Cannot save", "file", dumpPath(c.Engine.Config()), "error", err)
	}
	s.updateRefusal(c)
}

func (s *Storage) unsavedChanges(c *engine.Ctx) int64 {
	return c.Engine.Stats.Changes - s.saves.changesSaved
}

// saveIfDue starts a save that was scheduled, or that a save point calls for. After a failure it
// keeps trying, as writes may be refused until it succeeds.
func (s *Storage) saveIfDue(c *engine.Ctx) {
	state, points := &s.saves, c.Engine.Config().SavePoints
	if c.Snapshot() != nil || state.failures > 0 && time.Since(state.began) < retryAfter+2*state.lastDuration {
		return
	}
	reached := slices.ContainsFunc(points, func(p config.SavePoint) bool {
		return s.unsavedChanges(c) >= p.Changes && time.Since(state.lastSuccess).Seconds() >= float64(p.Seconds)
	})
	if reached || state.scheduled || state.failures > 0 && len(points) > 0 {
		_, _ = s.SaveInBackground(c) // A failure has been logged.
	}
}

// Flushed implements engine.Storage. People run FLUSHALL to be rid of data, so it empties the dump
// as well, which takes no time.
func (s *Storage) Flushed(c *engine.Ctx) {
	if len(c.Engine.Config().SavePoints) == 0 || c.Loading() {
		return
	}
	if s.saves.running {
		c.CancelSnapshot()
	}
	if s.saves.scheduled = mustWait(c); !s.saves.scheduled {
		_ = s.Save(c) // A failure has been logged, and a save point will try again.
	}
}
