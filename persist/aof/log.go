package aof

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"miniredisd/internal/vfs"
)

// A Policy says when a log is synced, and so what a power cut may lose. Under all of them, what
// has been flushed survives the death of the process.
type Policy int32

// The values of appendfsync.
const (
	EverySecond Policy = iota // By a goroutine that no write waits for.
	Always                    // By Flush.
	Never                     // When the system sees fit.
)

const (
	noDB = -1
	// A buffer that one large write has grown past this is let go.
	maxIdleBuffer = 4 << 20
)

// A Log appends commands to an AOF. Its methods are called under the lock of whoever records,
// unless they say otherwise.
type Log struct {
	folder  *Folder
	pending []byte // Recorded, and not yet written.
	db      int    // What a reader will have selected by the end of pending.
	seam    []byte // A comment for the start of the current file.

	unfinished bool  // A MULTI has been recorded, and its EXEC has not.
	beforeIt   int64 // Where in the current file that transaction starts.

	policy   atomic.Int32
	current  atomic.Pointer[segment]
	earlier  atomic.Int64          // The size of the files before the current one.
	baseSize atomic.Int64          // The size after the last rewrite, or at the start.
	broken   atomic.Pointer[error] // A failed sync of a file that is still needed.

	written, synced atomic.Int64 // Since the log began, in all its files.

	syncing sync.Mutex // The system reports a failure to one caller only, so syncs take turns.
	stop    chan struct{}
	syncer  sync.WaitGroup

	behind  atomic.Pointer[time.Time] // While the syncer syncs: since when, or the last delay counted.
	delayed int64
}

// A segment is an incremental file that is open.
type segment struct {
	entry
	file            vfs.File
	written, synced atomic.Int64

	// Under Log.syncing, once the segment is current:
	previous *segment // Kept until a rewrite has replaced it, or it has been synced.
	failure  error
}

// NewLog returns a log for data that the folder does not hold. It can record once a [Rewrite] has
// switched it to a file, and what it records counts once that rewrite is committed.
func (f *Folder) NewLog(policy Policy) *Log {
	f.manifest, f.outside = nil, false
	return f.startLog(policy, nil)
}

// Resume returns a log that appends to the AOF, which must have been replayed to a sound end.
func (f *Folder) Resume(policy Policy) (*Log, error) {
	// The last server may have been killed before it had synced what we are about to build on.
	sizes, err := f.sizes()
	if err != nil {
		return nil, err
	}
	var total int64
	for i, e := range f.manifest {
		if total += sizes[i]; e.role == incremental || f.outside {
			err = errors.Join(err, f.truncate(f.pathOf(e), sizes[i]))
		}
	}
	if err == nil && f.outside {
		err = f.moveSingle()
	} else if err == nil {
		err = f.syncNames()
	}
	if err != nil {
		return nil, err
	}
	f.removeDrafts()

	s := &segment{entry: f.manifest[len(f.manifest)-1]}
	if s.role == incremental {
		s.written.Store(sizes[len(sizes)-1])
		s.synced.Store(s.written.Load())
		s.file, err = f.fs.Append(f.path(s.name))
	} else {
		s, err = f.extend()
	}
	if err != nil {
		return nil, err
	}
	l := f.startLog(policy, s)
	l.earlier.Store(total - s.written.Load())
	l.baseSize.Store(total)
	return l, nil
}

func (f *Folder) startLog(policy Policy, s *segment) *Log {
	l := &Log{folder: f, db: noDB, stop: make(chan struct{})}
	l.current.Store(s)
	l.SetPolicy(policy)
	l.syncer.Go(l.syncEverySecond)
	return l
}

// SetPolicy changes when the log is synced.
func (l *Log) SetPolicy(policy Policy) { l.policy.Store(int32(policy)) }

// Record adds a command on database db to those that the next Flush writes.
func (l *Log) Record(db int, args [][]byte) {
	if len(args) == 1 {
		l.noteTransaction(args[0])
	}
	if db != l.db {
		l.selectDB(db)
	}
	l.pending = appendCommand(l.pending, args)
}

func (l *Log) selectDB(db int) {
	var digits [20]byte
	l.pending = append(l.pending, l.seam...)
	l.pending = appendCommand(l.pending, [][]byte{[]byte("SELECT"), strconv.AppendInt(digits[:0], int64(db), 10)})
	l.db, l.seam = db, nil
}

func appendCommand(b []byte, args [][]byte) []byte {
	b = appendLength(b, '*', len(args))
	for _, arg := range args {
		b = append(append(appendLength(b, '$', len(arg)), arg...), '\r', '\n')
	}
	return b
}

func appendLength(b []byte, kind byte, n int) []byte {
	switch {
	case n < 10:
		return append(b, kind, '0'+byte(n), '\r', '\n')
	case n < 100:
		return append(b, kind, '0'+byte(n)/10, '0'+byte(n)%10, '\r', '\n')
	}
	return append(strconv.AppendInt(append(b, kind), int64(n), 10), '\r', '\n')
}

// Flush writes what has been recorded, in one call, and syncs it if the policy is Always. What it
// cannot write, it keeps for the next Flush. It also fails for as long as the log is Broken.
func (l *Log) Flush() error {
	if err := l.write(); err != nil {
		return err
	}
	if Policy(l.policy.Load()) == Always {
		return l.Sync()
	}
	return l.Broken()
}

func (l *Log) write() error {
	if len(l.pending) == 0 {
		return nil
	}
	if since := l.behind.Load(); since != nil {
		l.countDelay(since)
	}
	s := l.current.Load()
	n, err := s.file.Write(l.pending)
	if err != nil {
		// Take back the half-written command. Failing that, the next write completes it.
		if n > 0 && s.file.Truncate(s.written.Load()) != nil {
			s.written.Add(int64(n))
			l.written.Add(int64(n))
			l.pending = slices.Delete(l.pending, 0, n)
		}
		return err
	}
	s.written.Add(int64(n))
	l.written.Add(int64(n))
	if l.pending = l.pending[:0]; cap(l.pending) > maxIdleBuffer && n < maxIdleBuffer/4 {
		l.pending = nil
	}
	return nil
}

// Broken returns the error of a failed sync. The system may have dropped the bytes that it could
// not write and will not say so again, so only a [Rewrite] mends the log. It needs no lock.
func (l *Log) Broken() error {
	if err := l.broken.Load(); err != nil {
		return *err
	}
	return nil
}

// Sync makes all that has been flushed survive a power cut. It needs no lock.
func (l *Log) Sync() error {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	if written, s := l.written.Load(), l.current.Load(); s != nil {
		if err := s.syncAll(); err != nil {
			failure := err // Only now does it move to the heap.
			l.broken.Store(&failure)
		} else {
			l.synced.Store(written)
		}
	}
	return l.Broken()
}

// syncAll syncs the segments up to s, oldest first, and closes those that are done with.
func (s *segment) syncAll() error {
	if s.previous != nil {
		if err := s.previous.syncAll(); err != nil {
			return err
		}
		s.closeEarlier()
	}
	if written := s.written.Load(); s.failure == nil && written > s.synced.Load() {
		if s.failure = s.file.Sync(); s.failure == nil {
			s.synced.Store(written)
		}
	}
	return s.failure
}

func (s *segment) closeEarlier() {
	for old := s.previous; old != nil; old = old.previous {
		_ = old.file.Close() // It is synced or replaced.
	}
	s.previous = nil
}

func (l *Log) syncEverySecond() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-ticker.C:
			if now := time.Now(); Policy(l.policy.Load()) == EverySecond && l.Synced() < l.written.Load() {
				l.behind.Store(&now)
				_ = l.Sync() // Broken reports it.
				l.behind.Store(nil)
			}
		}
	}
}

// Recorded returns how many bytes the log has been given.
func (l *Log) Recorded() int64 { return l.written.Load() + int64(len(l.pending)) }

// Synced returns how many of those are safe from a power cut. It needs no lock.
func (l *Log) Synced() int64 { return l.synced.Load() }

// countDelay notes a write that comes while a sync is overdue, at most once in each such period.
func (l *Log) countDelay(since *time.Time) {
	const overdue = 2 * time.Second // As Redis has it.
	if now := time.Now(); now.Sub(*since) >= overdue {
		l.behind.CompareAndSwap(since, &now)
		l.delayed++
	}
}

// Syncs reports whether the sync of each second is under way, and how often writes have gone ahead
// of one that had taken two seconds.
func (l *Log) Syncs() (pending bool, delayed int64) { return l.behind.Load() != nil, l.delayed }

// switchTo makes next the file that commands go to. It waits for no disk.
func (l *Log) switchTo(next *segment) error {
	if err := l.write(); err != nil {
		return err
	}
	if old := l.current.Load(); old != nil {
		written := old.written.Load()
		if old.synced.Load() < written {
			l.seam = fmt.Appendf(nil, seamFormat, old.sequence, written)
		}
		l.earlier.Add(written)
		next.previous = old
	}
	l.current.Store(next)
	l.db, l.unfinished = noDB, false
	return nil
}

// Sizes returns the AOF's length in bytes, its length at the start or that of the base that the
// last rewrite made, and how much has been recorded but not written.
func (l *Log) Sizes() (current, base, pending int64) {
	current = l.earlier.Load()
	if s := l.current.Load(); s != nil {
		current += s.written.Load()
	}
	return current, l.baseSize.Load(), int64(len(l.pending))
}

// Close flushes, syncs and ends the log, less any unfinished transaction. Any rewrite must have ended.
func (l *Log) Close() error {
	close(l.stop)
	l.syncer.Wait()
	s := l.current.Load()
	if s == nil {
		return nil
	}
	err := errors.Join(l.dropUnfinished(s), l.write(), l.Sync())
	l.syncing.Lock()
	defer l.syncing.Unlock()
	err = errors.Join(err, s.file.Close())
	s.closeEarlier()
	if len(l.folder.manifest) == 0 { // The file follows a base that was never finished.
		l.folder.removeUnlisted(s.name)
	}
	return err
}
