// Package storage decides when the data is written to files and read from them: loading at the
// start, SAVE and BGSAVE, save points, the append-only file and its rewrites, and saving before a
// stop. The formats are under persist/, and package snapshot is how an instant is captured.
//
// A Storage is used under the engine's lock, except where a method says otherwise.
package storage

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/vfs"
)

// A Storage is the files of one engine.
type Storage struct {
	fs     vfs.FS
	claims map[string]io.Closer // by path

	saves     saves
	appending appending
	rewrites  rewrites
	load      load
	lineage   lineage // of the data in memory, unless the AOF is whole

	confirmations   []confirmation
	undoTransaction []func(c *engine.Ctx) // what the running transaction has given to Confirm
	syncWaits       syncWaits
}

// New returns a Storage on a file system.
func New(fs vfs.FS) *Storage {
	return &Storage{
		fs: fs, claims: map[string]io.Closer{},
		saves:    saves{lastSuccess: time.Now(), lastDuration: -time.Second},
		rewrites: rewrites{lastDuration: -time.Second},
	}
}

// Of returns the Storage of a command's engine.
func Of(c *engine.Ctx) (*Storage, error) {
	s, ok := c.Engine.Storage.(*Storage)
	if !ok {
		return nil, engine.Error("ERR this server keeps no files")
	}
	return s, nil
}

func dumpPath(settings *config.Config) string {
	return filepath.Join(settings.Dir, settings.DBFilename)
}

// mustWait reports whether a snapshot cannot start now: another is running, or it would hold half
// of a transaction.
func mustWait(c *engine.Ctx) bool { return c.Snapshot() != nil || c.Nested() }

// claim keeps other servers from writing to a path, until Close.
func (s *Storage) claim(path string) error {
	if s.claims[path] != nil {
		return nil
	}
	lock, err := s.fs.Lock(path)
	if err != nil {
		return fmt.Errorf("cannot use %s: %w", path, err)
	}
	s.claims[path] = lock
	return nil
}

// claimDump claims the dump if there are save points. Only another server's claim is an error: a
// folder that cannot be written may still be read, and saving will say what is wrong.
func (s *Storage) claimDump(c *engine.Ctx) error {
	if len(c.Engine.Config().SavePoints) == 0 {
		return nil
	}
	err := s.claim(dumpPath(c.Engine.Config()))
	if err != nil && !errors.Is(err, vfs.ErrLocked) {
		c.Engine.Logger.Warn("Saving will fail", "error", err)
		return nil
	}
	return err
}

// Configure implements engine.Storage.
func (s *Storage) Configure(c *engine.Ctx) error {
	if err := s.claimDump(c); err != nil {
		return cannotSet("save", err)
	}
	return s.configureLog(c)
}

// Tick implements engine.Storage.
func (s *Storage) Tick(c *engine.Ctx) {
	if c.Loading() {
		return
	}
	s.tendLog(c)
	s.confirm(c, nil)
	s.tendSyncWaits(c)
	s.saveIfDue(c)
	s.updateRefusal(c) // The settings may have changed.
}

// updateRefusal refuses writes for as long as they cannot be kept.
func (s *Storage) updateRefusal(c *engine.Ctx) {
	settings := c.Engine.Config()
	switch {
	case s.appending.failure != nil:
		c.RefuseWrites(engine.Error("MISCONF Errors writing to the AOF file: " + s.appending.failure.Error()))
	case s.saves.failures > 0 && settings.StopWritesOnBGSaveError && len(settings.SavePoints) > 0:
		c.RefuseWrites(errCannotSave)
	default:
		c.RefuseWrites(nil)
	}
}

// PrepareToStop implements engine.Storage.
func (s *Storage) PrepareToStop(c *engine.Ctx, choice engine.SaveChoice) error {
	logErr := s.secureLog(c)
	c.CancelSnapshot()
	wanted := choice == engine.Save || choice == engine.SaveIfConfigured && len(c.Engine.Config().SavePoints) > 0
	if !wanted || c.Loading() { // Half-loaded data must not replace the whole.
		return logErr
	}
	return errors.Join(logErr, s.Save(c))
}

// Close lets go of the files, once the engine has been closed. It needs no lock.
func (s *Storage) Close() error {
	s.syncWaits.syncer.Wait()
	err := s.closeFiles()
	for _, lock := range s.claims {
		err = errors.Join(err, lock.Close())
	}
	clear(s.claims)
	return err
}
