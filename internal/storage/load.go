package storage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync/atomic"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/keyspace"
	"miniredisd/internal/script"
	"miniredisd/persist/rdb"
)

// load is the state of reading a file. Its counts change without the lock.
type load struct {
	began       time.Time
	size, done  atomic.Int64
	lastLog     time.Time
	lastSummary rdb.Summary
}

// Open reads the files into an engine that is in its loading state, and ends that state. It takes
// the lock only briefly, so clients are answered meanwhile. It never changes a file that it
// cannot read.
//
// An AOF that is switched on is preferred, being the more recent. If there is none yet, or the dump
// is ahead of it (lineage.go), one is made from the dump.
func (s *Storage) Open(ctx context.Context, e *engine.Engine) (err error) {
	settings := e.Config()
	e.Locked(func(c *engine.Ctx) { err = s.claimDump(c) })
	loaded := false
	if err == nil && settings.AppendOnly {
		loaded, err = s.openLog(ctx, e, settings)
	}
	if err == nil && !loaded {
		if err = s.openDump(ctx, e); err == nil && settings.AppendOnly {
			err = s.buildLog(ctx, e)
		}
	}
	if err != nil {
		return err
	}
	e.Locked(func(c *engine.Ctx) {
		c.SetLoading(false)
		s.Tick(c) // The settings may have changed meanwhile.
	})
	return nil
}

func (s *Storage) openDump(ctx context.Context, e *engine.Engine) error {
	var job loadJob
	e.Locked(func(c *engine.Ctx) { job = s.newLoadJob(c) })
	summary, err := s.readDump(ctx, job)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		job.into.Close()
		return err
	}
	e.Locked(func(c *engine.Ctx) {
		s.install(c, job, summary)
		if s.inherit(e.Config()); s.lineage.relation == apart && s.lineage.fingerprint != "" {
			e.Logger.Warn("Ignoring the AOF in this folder. To load it, start with --appendonly yes; CONFIG SET would set it aside",
				"dir", e.Config().Dir)
		}
	})
	return nil
}

// Reload replaces the data with what the dump holds, while every client waits. If that cannot be
// read, the data stays as it is.
func (s *Storage) Reload(c *engine.Ctx) error {
	if c.Nested() {
		return errNested
	}
	_ = c.FinishSnapshot() // Whoever started it is told.
	job := s.newLoadJob(c)
	summary, err := s.readDump(context.Background(), job)
	if err != nil {
		job.into.Close()
		return err
	}
	s.install(c, job, summary)
	return s.restartLog(c)
}

// A loadJob is all that reading a file needs of the engine.
type loadJob struct {
	path      string
	into      *keyspace.Keyspace
	functions *script.Libraries
	options   rdb.LoadOptions
	logger    *slog.Logger
}

func (s *Storage) newLoadJob(c *engine.Ctx) loadJob {
	s.load.began, s.load.lastLog = time.Now(), time.Now()
	functions := new(script.Libraries)
	return loadJob{
		path: dumpPath(c.Engine.Config()), into: c.NewKeyspace(), functions: functions, logger: c.Engine.Logger,
		options: rdb.LoadOptions{
			Config: c.Engine.Config(), Now: c.Now, Meter: c.Engine.Meter().Clone(), Library: functions.LoadStored(c.Engine.Logger),
		},
	}
}

func (s *Storage) install(c *engine.Ctx, job loadJob, summary rdb.Summary) {
	c.ReplaceKeyspace(job.into)
	script.Of(c).SetFunctions(job.functions)
	s.load.lastSummary, s.saves.changesSaved = summary, c.Engine.Stats.Changes
}

func (s *Storage) readDump(ctx context.Context, job loadJob) (summary rdb.Summary, err error) {
	const readSize = 256 << 10
	file, err := s.fs.Open(job.path)
	if err != nil {
		return summary, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	size, err := file.Size()
	if err != nil {
		return summary, err
	}

	s.load.size.Store(size)
	job.options.Progress = func(offset int64) error {
		s.load.progress(job, offset)
		return ctx.Err()
	}
	if summary, err = rdb.Load(bufio.NewReaderSize(file, readSize), job.into, job.options); err != nil {
		return summary, fmt.Errorf("cannot load %s: %w", job.path, err)
	}
	job.logger.Info("Loaded", "file", job.path, "keys", summary.Keys, "took", time.Since(s.load.began).Round(time.Millisecond))
	return summary, nil
}

// progress records how far a load has got, and logs that every so often.
func (l *load) progress(job loadJob, done int64) {
	const logEvery = 2 * time.Second
	l.done.Store(done)
	if time.Since(l.lastLog) > logEvery {
		l.lastLog = time.Now()
		job.logger.Info("Loading", "file", job.path, "percent", int(l.percent()))
	}
}

func (l *load) percent() float64 {
	return 100 * float64(l.done.Load()) / float64(max(l.size.Load(), 1))
}
