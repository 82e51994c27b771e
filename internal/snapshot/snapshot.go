// Package snapshot writes the data as it was at one instant, while commands go on changing it.
//
// Redis forks, and lets the kernel copy each page that is written afterwards, which can double its
// memory. Go cannot fork. Here the entries that exist at the instant are owed to the snapshot (see
// package keyspace), and each is settled, by being written out, in one of two ways:
//
//   - the walk reaches it, a short step at a time between commands;
//   - a command is about to change it, and calls Preserve first.
//
// An RDB file may hold keys in any order, so an old value goes straight into the file and is never
// kept in memory.
//
//	walk, Preserve --> encoder --> chunks --> another goroutine: checksum, write, fsync, rename
//
// A large value would take too long to write at once. It is written in steps (large.go), and a
// command that wants to change it waits.
//
// A Snapshot is not safe for concurrent use: the engine calls it under its lock.
package snapshot

import (
	"errors"
	"io"

	"miniredisd/internal/arena"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
	"miniredisd/persist/rdb"
)

// chunkSize is how much is encoded before it is handed to the writer.
const chunkSize = 64 << 10

// ErrCancelled is the result of a snapshot that was cancelled.
var ErrCancelled = errors.New("cancelled")

// A Destination takes a snapshot's bytes, on a goroutine of its own, and then one of Commit and
// Abort.
type Destination interface {
	io.Writer
	Commit() error
	Abort()
}

// Options say how to write a snapshot.
type Options struct {
	Encoder   rdb.Encoder // an unused one, whose settings are copied
	Aux       []rdb.Aux
	Libraries []string // the sources of the functions
}

// A Snapshot is an RDB file that is being written.
type Snapshot struct {
	options Options
	writer  *writer

	encoder  rdb.Encoder
	selected int // the database that the encoder last named, or -1

	dbs    []*keyspace.DB // those that the walk has yet to finish
	cursor int
	refs   []arena.Ref
	entry  object.Object

	large       largeValues
	total, done int
	cancelled   bool
	ended       bool // all has been handed to the writer
}

// Start begins a snapshot of a keyspace as it is now. No other may be running.
func Start(ks *keyspace.Keyspace, to Destination, options Options) *Snapshot {
	s := &Snapshot{options: options, writer: startWriter(to, options.Encoder.Commands), dbs: ks.Capture(), selected: -1}
	s.encoder = options.Encoder

	fieldDeadlines := false
	for _, db := range s.dbs {
		fieldDeadlines = fieldDeadlines || db.ExpiringHashes() > 0
	}
	s.encoder.Header(fieldDeadlines, options.Aux...)
	s.encoder.Libraries(options.Libraries)
	for _, db := range s.dbs {
		volatile, _ := db.Volatile()
		s.selectDB(db)
		s.encoder.Sizes(db.Len(), volatile)
		s.total += db.Len()
	}
	return s
}

// Progress returns how many keys have been written, and how many there are.
func (s *Snapshot) Progress() (done, total int) { return s.done, s.total }

// Preserve settles an entry that is owed, however long that takes.
func (s *Snapshot) Preserve(db *keyspace.DB, o *object.Object) {
	if !s.IsLarge(o) {
		s.settle(db, o)
		return
	}
	for s.Hurry(db, o); db.Owes(o); {
		s.stepLarge()
	}
}

// IsLarge reports whether Preserve would take long.
func (s *Snapshot) IsLarge(o *object.Object) bool {
	return object.ReachesOut(o.Value().Block()) && o.Footprint() > largeSize
}

func (s *Snapshot) settle(db *keyspace.DB, o *object.Object) {
	if !s.cancelled {
		s.selectDB(db)
		s.encoder.Entry(o)
		// While a large value is half written, the others are set aside in the encoder.
		if len(s.encoder.Buffer) >= chunkSize && s.large.current == nil {
			s.flush()
		}
	}
	s.done++
	db.Settle(o)
}

func (s *Snapshot) selectDB(db *keyspace.DB) {
	if index := db.CapturedIndex(); index != s.selected {
		s.encoder.Select(index)
		s.selected = index
	}
}

func (s *Snapshot) flush() { s.encoder.Buffer = s.writer.send(s.encoder.Buffer) }

// Step does a bounded amount of work, and reports whether it can do more at once. If it cannot,
// it is waiting for the writer.
func (s *Snapshot) Step() (more bool) {
	if s.writer.failed() {
		s.Cancel()
	}
	switch {
	case s.ended || !s.cancelled && s.writer.isBehind():
		return false
	case s.large.urgent():
		s.stepLarge()
	case len(s.dbs) > 0:
		s.walk()
	case s.large.any():
		s.stepLarge()
	default:
		s.flush()
		s.writer.end()
		s.ended = true
	}
	return !s.ended
}

// walk settles some of the first database's entries, and puts off those that are large.
func (s *Snapshot) walk() {
	const entriesPerStep = 128
	db := s.dbs[0]
	if s.cancelled && db.Flushed() && s.large.in(db) == 0 {
		db.Forgive()
	} else if db.Owed() > s.large.in(db) {
		// Gathering the entries starts loading them all.
		var next int
		for next, s.refs = db.Bucket(s.cursor, s.refs[:0]); next > 0 && len(s.refs) < entriesPerStep; {
			next, s.refs = db.Bucket(next, s.refs)
		}
		if s.settleAll(db) {
			s.cursor = next
		}
		return
	}
	s.dbs, s.cursor = s.dbs[1:], 0
}

// settleAll deals with the gathered entries, and reports whether it got through them in one step.
func (s *Snapshot) settleAll(db *keyspace.DB) (finished bool) {
	budget := largeSize
	for _, ref := range s.refs {
		if db.Peek(&s.entry, ref); !db.Owes(&s.entry) {
			continue
		}
		if budget < 0 {
			return false
		}
		if size := s.entry.Footprint(); s.IsLarge(&s.entry) {
			s.large.add(db, ref)
		} else {
			s.settle(db, &s.entry)
			budget -= size
		}
	}
	return true
}

// Cancel abandons the file, unless it is complete already. The walk goes on without writing,
// since every entry must be settled before another snapshot can start.
func (s *Snapshot) Cancel() {
	if !s.cancelled {
		s.cancelled = true
		s.writer.abort()
	}
}

// Abandon is Cancel for a keyspace that may be damaged. The walk ends here, so no other snapshot
// of it can follow.
func (s *Snapshot) Abandon() {
	s.Cancel()
	s.ended = true
}

// Result reports whether the snapshot is over, and how it ended.
func (s *Snapshot) Result() (over bool, err error) {
	if !s.ended {
		return false, nil
	}
	return s.writer.result()
}

// Finish does all that is left, waiting for the writer as need be.
func (s *Snapshot) Finish() error {
	s.writer.awaited.Store(true)
	for {
		for s.Step() {
			continue
		}
		if over, err := s.Result(); over {
			return err
		}
		s.writer.await()
	}
}
