package storage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/persist/aof"
	"miniredisd/persist/rdb"
)

// openLog loads the AOF and goes on logging to it, if there is one that the dump is not ahead of.
// It needs no lock.
func (s *Storage) openLog(ctx context.Context, e *engine.Engine, settings *config.Config) (found bool, err error) {
	if e.Locked(func(*engine.Ctx) { err = s.claimFolder(settings) }); err != nil {
		return false, err
	}
	folder := s.folder(settings)
	if found, err = folder.Find(); !found {
		return false, err
	}
	relation := s.dumpLineage(settings).relation
	if relation == ahead {
		e.Logger.Warn("Loading the dump in place of the AOF, as it holds all of that and any writes made since the AOF was switched off")
		return false, nil
	}
	torn, err := s.replay(ctx, folder, e.Locked)
	if err == nil && relation == apart {
		err = s.keepDump(e, dumpPath(settings))
	}
	if torn != nil && err == nil {
		e.Logger.Warn("Dropping a write that a crash left unfinished", "file", torn.Path, "offset", torn.Sound, "cause", torn.Cause)
		err = folder.Cut(torn)
	}
	if err != nil {
		return true, err
	}
	log, err := folder.Resume(policyOf(settings))
	if err != nil {
		return true, fmt.Errorf("cannot append to the AOF: %w", err)
	}
	e.Locked(func(c *engine.Ctx) {
		s.appending = appending{wanted: true, whole: true, log: log}
		s.startJournal(c)
	})
	return true, nil
}

// buildLog makes an AOF of what has been loaded, before any write is let in. It needs no lock.
func (s *Storage) buildLog(ctx context.Context, e *engine.Engine) (err error) {
	e.Locked(func(c *engine.Ctx) {
		s.appending.wanted = true
		err = s.startRewrite(c)
	})
	for running := true; running && err == nil; {
		time.Sleep(min(e.Maintain(), time.Millisecond)) // Whoever else calls it may be asleep.
		e.Locked(func(*engine.Ctx) { running, err = s.rewrites.running, errors.Join(s.appending.failure, ctx.Err()) })
	}
	if err != nil {
		return fmt.Errorf("cannot create the AOF: %w", err)
	}
	return nil
}

// ReloadLog replaces the data with what the AOF holds, while every client waits. If that cannot be
// read, the data stays as it is.
func (s *Storage) ReloadLog(c *engine.Ctx) error {
	if c.Nested() {
		return errNested
	}
	_ = c.FinishSnapshot() // Whoever started it is told.
	if s.rewrites.scheduled || s.rewrites.prepared != nil || s.appending.building() {
		if err := s.rewriteNow(c); err != nil {
			return err
		}
	}
	if s.appending.whole {
		if err := s.flush(c); err != nil {
			return err
		}
	}
	folder := s.folder(c.Engine.Config())
	if found, err := folder.Find(); err != nil {
		return err
	} else if !found {
		return errors.New("there is no AOF")
	}

	// Commands run on the engine's keyspace and functions, so the old ones stand aside until all have.
	e, old, oldFunctions := c.Engine, c.Engine.Keyspace, script.Of(c).Functions()
	e.Keyspace = c.NewKeyspace()
	script.Of(c).SetFunctions(new(script.Libraries))
	c.SetLoading(true)
	_, err := s.replay(context.Background(), folder, func(f func(*engine.Ctx)) { f(c) })
	c.SetLoading(false)
	loaded := e.Keyspace
	if e.Keyspace = old; err != nil {
		loaded.Close()
		script.Of(c).SetFunctions(oldFunctions)
		return err
	}
	c.ReplaceKeyspace(loaded)
	s.lineage = lineage{ahead, s.fingerprint(e.Config())}
	return nil
}

// restartLog follows a load of the dump, which no command describes. No snapshot may be running.
func (s *Storage) restartLog(c *engine.Ctx) error {
	s.rewrites.scheduled = s.rewrites.scheduled || s.rewrites.prepared != nil
	s.dropPreparation()
	logged := s.appending.whole
	s.closeLog(c)
	if !logged { // Otherwise the AOF holds just the data that the client has asked to be rid of.
		s.inherit(c.Engine.Config())
	}
	if !s.appending.wanted {
		return nil
	}
	return s.rewriteNow(c)
}

// replay runs an AOF into the engine's keyspace, which is empty, calling locked for each step that
// needs the lock. It returns any torn end that the settings allow it to leave out.
func (s *Storage) replay(ctx context.Context, folder *aof.Folder, locked func(func(*engine.Ctx))) (torn *aof.Damage, err error) {
	size, err := folder.Size()
	if err != nil {
		return nil, fmt.Errorf("cannot load the AOF: %w", err)
	}
	s.load.size.Store(size)
	r := &replay{ctx: ctx, storage: s, locked: locked}
	locked(func(c *engine.Ctx) { r.job, r.engine = s.newLoadJob(c), c.Engine })
	r.job.options.KeepExpired = true // The commands that follow must find what they found then.

	err = folder.Replay(r)
	r.runQueue()
	if r.job.into != nil {
		r.job.into.Close()
	}
	var damage *aof.Damage
	switch isDamage := errors.As(err, &damage); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case r.failure != nil: // It comes before anything that the reader found.
		return nil, fmt.Errorf("cannot load %w", r.failure)
	case isDamage && damage.Torn && r.engine.Config().AOFLoadTruncated:
		torn = damage
	case isDamage && damage.Sound >= 0:
		return nil, fmt.Errorf("cannot load %w (see miniredisd check --fix)", err)
	case err != nil:
		return nil, fmt.Errorf("cannot load %w", err)
	}
	locked(func(c *engine.Ctx) { s.saves.changesSaved = c.Engine.Stats.Changes })
	r.job.logger.Info("Loaded the AOF", "bytes", size, "took", time.Since(s.load.began).Round(time.Millisecond))
	return torn, nil
}

// A replay is the aof.Visitor that loads.
type replay struct {
	ctx      context.Context
	storage  *Storage
	engine   *engine.Engine
	locked   func(func(*engine.Ctx))
	job      loadJob
	replayer *engine.Replayer

	start, end int64 // of the current file, among all of them
	reported   int64 // the offset in it of the last report of progress

	queued  []int64 // the offsets of the commands that the replayer has yet to run
	failure error
}

func (r *replay) Begin(path string, size int64) {
	r.runQueue()
	r.job.path, r.replayer = path, r.engine.NewReplayer()
	r.start, r.end, r.reported = r.end, r.end+size, 0
}

func (r *replay) Snapshot(from *bufio.Reader) error {
	r.job.options.Progress = r.progress
	summary, err := rdb.Load(from, r.job.into, r.job.options)
	if err == nil {
		r.locked(func(c *engine.Ctx) { r.storage.install(c, r.job, summary) })
		r.job.into = nil
	}
	return err
}

func (r *replay) Command(offset int64, args [][]byte) error {
	const reportEvery = 64 << 10
	if r.queued = append(r.queued, offset); r.replayer.Queue(args) {
		r.runQueue()
	}
	if r.failure != nil || offset-r.reported < reportEvery {
		return r.failure
	}
	return r.progress(offset)
}

func (r *replay) runQueue() {
	if len(r.queued) == 0 || r.failure != nil {
		return
	}
	r.locked(func(*engine.Ctx) {
		if ran, err := r.replayer.RunQueue(); err != nil {
			r.failure = fmt.Errorf("%s: offset %d: %w", r.job.path, r.queued[ran], err)
		}
	})
	r.queued = r.queued[:0]
}

func (r *replay) progress(offset int64) error {
	r.reported = offset
	r.storage.load.progress(r.job, r.start+offset)
	return r.ctx.Err()
}
