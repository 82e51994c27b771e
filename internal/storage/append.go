package storage

import (
	"path/filepath"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/persist/aof"
)

// appending is the state of the append-only file.
//
//	            appendonly yes                the first rewrite ends
//	off ------------------------> building ----------------------------> whole
//
// Writes are logged from the instant of that rewrite's snapshot, but can be found again only once
// it has ended. So the CONFIG SET is not answered until then (confirm.go).
type appending struct {
	wanted bool     // appendonly, as last acted on
	whole  bool     // the files hold all the data, and the log keeps it so
	log    *aof.Log // also open for a BGREWRITEAOF while the AOF is off

	failure error // why writes cannot be logged just now
	delayed int64 // syncs, of the logs that have been closed
}

// building reports whether the AOF is on, but has no base yet.
func (a *appending) building() bool { return a.wanted && !a.whole }

// needsRewrite reports whether writes are unsafe until there has been a rewrite.
func (a *appending) needsRewrite() bool { return a.building() || a.whole && a.log.Broken() != nil }

// journal is the log as the engine sees it. It refuses writes from the moment that one fails.
type journal struct {
	*aof.Log
	storage *Storage
	ctx     *engine.Ctx
}

func (j *journal) Flush() error { return j.storage.flush(j.ctx) }

func (s *Storage) startJournal(c *engine.Ctx) {
	c.Engine.SetJournal(&journal{s.appending.log, s, c})
}

func (s *Storage) flush(c *engine.Ctx) error {
	err := s.appending.log.Flush()
	s.setLogFailure(c, err)
	return err
}

func (s *Storage) setLogFailure(c *engine.Ctx, err error) {
	switch failing := s.appending.failure != nil; {
	case err == nil && !failing:
		return
	case err == nil:
		c.Engine.Logger.Info("No longer refusing writes for the AOF's sake")
	case !failing:
		c.Engine.Logger.Warn("Refusing writes until the AOF can be written", "error", err)
	}
	s.appending.failure = err
	s.updateRefusal(c)
}

func (s *Storage) folder(settings *config.Config) *aof.Folder {
	return aof.NewFolder(s.fs, settings.Dir, settings.AppendDirname, settings.AppendFilename)
}

// claimFolder keeps the lock beside the folder, which may not exist yet.
func (s *Storage) claimFolder(settings *config.Config) error {
	return s.claim(filepath.Join(settings.Dir, settings.AppendDirname+"."+settings.AppendFilename))
}

func policyOf(settings *config.Config) aof.Policy {
	switch settings.AppendFsync {
	case config.FsyncAlways:
		return aof.Always
	case config.FsyncNever:
		return aof.Never
	default:
		return aof.EverySecond
	}
}

// configureLog switches the AOF on or off.
func (s *Storage) configureLog(c *engine.Ctx) error {
	a, settings := &s.appending, c.Engine.Config()
	if c.Loading() { // The first tick afterwards does it.
		return nil
	}
	if a.log != nil {
		a.log.SetPolicy(policyOf(settings))
	}
	if a.wanted == settings.AppendOnly {
		return nil
	}
	if !settings.AppendOnly {
		s.switchOff(c)
		return nil
	}
	a.wanted = true
	if mustWait(c) {
		return nil // The rewrite starts when its turn comes.
	}
	if err := s.startRewrite(c); err != nil {
		s.switchOff(c)
		return cannotSet("appendonly", err)
	}
	return nil
}

func (s *Storage) switchOff(c *engine.Ctx) {
	s.appending.wanted = false
	s.stopRewrite(c)
	s.closeLog(c)
	s.setLogFailure(c, nil)
	s.confirm(c, nil)
	s.tendSyncWaits(c)
}

// closeLog stops logging. The files keep the data as it is now, if they were whole.
func (s *Storage) closeLog(c *engine.Ctx) {
	a := &s.appending
	if a.log == nil {
		return
	}
	c.Engine.SetJournal(nil)
	if err := a.log.Close(); err != nil && a.whole {
		c.Engine.Logger.Warn("The AOF may lack the last writes", "error", err)
	}
	if a.whole {
		s.lineage = lineage{}
	}
	s.relate(c, ahead) // The files have changed only if they have been given the data.
	_, delayed := a.log.Syncs()
	a.log, a.whole, a.delayed = nil, false, a.delayed+delayed
}

// tendLog follows the settings, notices a failed sync or the end of a failure, and starts any
// rewrite that is due.
func (s *Storage) tendLog(c *engine.Ctx) {
	if s.appending.wanted = s.appending.wanted || c.Engine.Config().AppendOnly; s.appending.wanted {
		_ = s.configureLog(c) // Only switching on can fail, and that is left to rewriteIfDue.
	}
	if c.Engine.HasJournal() && s.appending.whole {
		_ = s.flush(c) // It has taken note.
	}
	s.rewriteIfDue(c)
}

// secureLog makes every acknowledged write safe on the disk, as the server is about to stop.
func (s *Storage) secureLog(c *engine.Ctx) error {
	a := &s.appending
	if c.Loading() {
		return nil
	}
	if s.rewrites.running && a.needsRewrite() {
		_ = c.FinishSnapshot() // After a failure there is one more try below.
	}
	if a.whole {
		_ = s.flush(c) // What this cannot write was not acknowledged.
		_ = a.log.Sync()
	}
	switch {
	case !a.needsRewrite():
	case c.Busy() == nil:
		c.CancelSnapshot()
		return s.rewriteNow(c)
	case a.whole: // A base would hold half of the running script.
		return a.log.Broken()
	}
	return nil
}

// closeFiles is the AOF's part of Close. The engine is closed, so no snapshot is running.
func (s *Storage) closeFiles() error {
	s.dropPreparation()
	if log := s.appending.log; log != nil {
		s.appending.log = nil
		return log.Close()
	}
	return nil
}
