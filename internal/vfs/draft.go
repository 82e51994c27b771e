package vfs

import (
	"errors"
	"path/filepath"
)

// DraftSuffix ends the name of a [Draft]'s temporary file.
const DraftSuffix = ".tmp"

// A Draft is the next version of a file, written beside it. Whenever a crash comes, the path holds
// the whole old version or the whole new one.
//
// The temporary name is always the same, so what a crash leaves behind does not pile up. In
// return, a path's draft must be committed or aborted before the next is begun.
type Draft struct {
	fs   FS
	path string
	file File  // Nil once the draft is committed or aborted.
	err  error // The first failure, after which the draft cannot be committed.

	unsent int // bytes written since the last were sent on their way to the disk
}

// Where the system allows it, a File and an FS can spread out the work of Commit. See os_linux.go.
type (
	// A syncStarter starts sending what has been written to the disk, and does not wait.
	syncStarter interface{ startSync() }
	// An uncacher frees the memory that holds a copy of a file, giving way to other threads.
	uncacher interface{ uncache(path string) }
)

// NewDraft begins a new version of the file at path.
func NewDraft(fs FS, path string) (*Draft, error) {
	file, err := fs.Create(path + DraftSuffix)
	if err != nil {
		return nil, err
	}
	return &Draft{fs: fs, path: path, file: file}, nil
}

// Write adds to the draft.
func (d *Draft) Write(p []byte) (n int, err error) {
	const sendEvery = 2 << 20
	if d.err == nil {
		n, d.err = d.file.Write(p)
	}
	d.unsent += n
	if file, ok := d.file.(syncStarter); ok && d.unsent >= sendEvery {
		file.startSync()
		d.unsent = 0
	}
	return n, d.err
}

// Sync sends what has been written to the disk, which leaves less for Commit to wait for.
func (d *Draft) Sync() error {
	if d.err == nil {
		d.err = d.file.Sync()
	}
	return d.err
}

// Commit puts the draft in the file's place, for good. It leaves no temporary file. If only its
// last step fails, the new version is in place but may not survive a power cut.
func (d *Draft) Commit() error {
	err := errors.Join(d.Sync(), d.file.Close())
	d.file = nil
	if err == nil {
		if fs, ok := d.fs.(uncacher); ok {
			fs.uncache(d.path)
		}
		err = d.fs.Rename(d.path+DraftSuffix, d.path)
	}
	if err != nil {
		_ = d.fs.Remove(d.path + DraftSuffix) // The next draft replaces it otherwise.
		return err
	}
	return d.fs.SyncDir(filepath.Dir(d.path))
}

// Abort drops the draft. After Commit it does nothing, so it can be deferred.
func (d *Draft) Abort() {
	if d.file != nil {
		_, _ = d.file.Close(), d.fs.Remove(d.path+DraftSuffix) // As in Commit.
		d.file = nil
	}
}
