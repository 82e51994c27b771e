// Package vfstest is a file system in memory that fails on demand: at any step, when it is full,
// or for good, as when the process is killed or the power goes.
//
// It promises no more than POSIX does. A power cut keeps what was synced, any prefix of what was
// appended since, and any subset of the changes of names. What a failed Sync should have written
// never reaches the disk.
//
// To crash a job at every step, run it with CrashAt(1), CrashAt(2) and so on until it no longer
// reports [FS.Crashed], and each time restart on [FS.AfterKill] and [FS.AfterPowerCut].
package vfstest

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"miniredisd/internal/vfs"
)

// The errors that an FS makes up.
var (
	ErrCrashed = errors.New("crashed")
	ErrFull    = errors.New("no space left on device")
	ErrIO      = errors.New("input/output error")
)

// An Op is a kind of step: a call that changes or syncs something.
type Op string

// The kinds of step.
const (
	Create   Op = "create"
	Write    Op = "write"
	Truncate Op = "truncate"
	Sync     Op = "sync"
	Rename   Op = "rename"
	Remove   Op = "remove"
	Mkdir    Op = "mkdir"
	SyncDir  Op = "syncdir"
)

// An FS implements [vfs.FS]. Folders need not be made before they are used, but one that is made
// by Mkdir can be lost like any other name.
type FS struct {
	mu       sync.Mutex
	names    map[string]*node // As the process sees them.
	durable  map[string]*node // As the disk has them.
	changes  []change         // What lies between the two.
	made     map[string]bool  // Every folder that Mkdir has made.
	locks    map[string]bool
	capacity int64
	hook     func(Op, string) error

	steps, failAt, crashAt int
}

// New returns an empty file system.
func New() *FS {
	return &FS{
		names: map[string]*node{}, durable: map[string]*node{},
		made: map[string]bool{}, locks: map[string]bool{}, capacity: math.MaxInt64,
	}
}

// Put stores a file, already synced. It is not a step.
func (f *FS) Put(path string, data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := &node{data: slices.Clone(data)}
	n.flush(len(data))
	f.names[filepath.Clean(path)], f.durable[filepath.Clean(path)] = n, n
}

// Files returns a copy of every file, by path.
func (f *FS) Files() map[string][]byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	files := map[string][]byte{}
	for path, n := range f.names {
		if !n.folder {
			files[path] = append([]byte{}, n.data...)
		}
	}
	return files
}

// Open implements [vfs.FS].
func (f *FS) Open(path string) (vfs.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := f.names[filepath.Clean(path)]
	if n == nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return &file{fs: f, path: path, node: n}, nil
}

// Append implements [vfs.FS].
func (f *FS) Append(path string) (vfs.File, error) { return f.Open(path) }

// Create implements [vfs.FS].
func (f *FS) Create(path string) (vfs.File, error) {
	n := &node{}
	err := f.step(Create, path, func(fault error) error {
		if fault == nil {
			f.change(change{to: filepath.Clean(path), node: n})
		}
		return fault
	})
	if err != nil {
		return nil, err
	}
	return &file{fs: f, path: path, node: n}, nil
}

// Rename implements [vfs.FS].
func (f *FS) Rename(from, to string) error { return f.move(Rename, from, filepath.Clean(to)) }

// Remove implements [vfs.FS].
func (f *FS) Remove(path string) error { return f.move(Remove, path, "") }

func (f *FS) move(op Op, from, to string) error {
	from = filepath.Clean(from)
	return f.step(op, from, func(fault error) error {
		if fault == nil && f.names[from] == nil {
			return fs.ErrNotExist
		}
		if fault == nil {
			f.change(change{from: from, to: to, node: f.names[from]})
		}
		return fault
	})
}

// Mkdir implements [vfs.FS].
func (f *FS) Mkdir(path string) error {
	path = filepath.Clean(path)
	return f.step(Mkdir, path, func(fault error) error {
		if fault == nil && f.names[path] == nil && len(f.list(path)) == 0 {
			f.made[path] = true
			f.change(change{to: path, node: &node{folder: true}})
		}
		return fault
	})
}

// List implements [vfs.FS].
func (f *FS) List(dir string) ([]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.list(filepath.Clean(dir)), nil
}

func (f *FS) list(dir string) (names []string) {
	for path := range f.names {
		if filepath.Dir(path) == dir && path != dir {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return names
}

// SyncDir implements [vfs.FS].
func (f *FS) SyncDir(dir string) error {
	return f.step(SyncDir, dir, func(fault error) error {
		if fault != nil {
			return fault
		}
		f.changes = slices.DeleteFunc(f.changes, func(c change) bool {
			if c.dir() != filepath.Clean(dir) {
				return false
			}
			c.apply(f.durable)
			return true
		})
		return nil
	})
}

// Lock implements [vfs.FS], without a file.
func (f *FS) Lock(path string) (io.Closer, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	path = filepath.Clean(path)
	if f.locks[path] {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: vfs.ErrLocked}
	}
	f.locks[path] = true
	return lock{f, path}, nil
}

type lock struct {
	fs   *FS
	path string
}

func (l lock) Close() error {
	l.fs.mu.Lock()
	defer l.fs.mu.Unlock()
	delete(l.fs.locks, l.path)
	return nil
}
