// Package vfs is the little of a file system that persistence needs, behind an interface, so that
// tests can hand in one that fails and crashes (package vfstest).
//
// What is written survives the end of the process at once, but a power cut only once it has been
// synced. A file's contents and its name are synced apart: the first by [File.Sync], and the
// second, after any Create, Rename, Remove or Mkdir, by [FS.SyncDir] on the folder that holds it.
// A [Draft] takes these steps in the order that replaces a file safely.
package vfs

import (
	"errors"
	"io"
)

// ErrLocked is the cause of a failed [FS.Lock] when the path is already claimed.
var ErrLocked = errors.New("another server is using it")

// An FS is a file system. It is safe for concurrent use. For a path that is missing, its errors
// match [io/fs.ErrNotExist].
type FS interface {
	// Open opens a file to read.
	Open(path string) (File, error)
	// Create makes an empty file to write, private to its owner, in place of any that is there.
	Create(path string) (File, error)
	// Append opens an existing file to write at its end.
	Append(path string) (File, error)
	// Rename moves a file in one step, replacing any that is there.
	Rename(from, to string) error
	// Remove deletes a file.
	Remove(path string) error
	// Mkdir makes a folder, private to its owner, unless it exists.
	Mkdir(path string) error
	// List returns the names in a folder, sorted.
	List(dir string) ([]string, error)
	// SyncDir makes the names in a folder survive a power cut.
	SyncDir(dir string) error
	// Lock claims path, which need not exist, until the result is closed or the process ends. A
	// second claim, from any process, fails with [ErrLocked]. The claim is held on a file beside
	// path, named path + ".lock".
	Lock(path string) (io.Closer, error)
}

// A File is open either to read or to write. Sync may be called while another goroutine writes.
type File interface {
	io.ReadWriteCloser
	io.ReaderAt
	// Sync makes what has been written survive a power cut. After a failure, that part may be
	// lost for good, although a later Sync succeeds.
	Sync() error
	// Truncate cuts the file to size, which is where the next write goes.
	Truncate(size int64) error
	// Size returns the file's length.
	Size() (int64, error)
}
