//go:build unix

package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// SyncDir implements [FS].
func (OS) SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = f.Sync()
	if errors.Is(err, unix.EINVAL) { // This file system does not sync folders.
		err = nil
	}
	return errors.Join(err, f.Close())
}

// Lock implements [FS]. A flock belongs to the open file and not to the process, so it also keeps
// out a second server in the same process.
func (OS) Lock(path string) (io.Closer, error) {
	for {
		f, err := os.OpenFile(path+lockSuffix, os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, fileMode)
		if err != nil {
			return nil, err
		}
		held, err := flock(f)
		if held {
			return lockFile{f}, nil
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
	}
}

// flock locks f. That counts for nothing if the last holder has removed f since it was opened.
func flock(f *os.File) (held bool, err error) {
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return false, ErrLocked
	} else if err != nil {
		return false, err
	}
	opened, err := f.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(f.Name())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(opened, named), err
}

type lockFile struct{ file *os.File }

func (l lockFile) Close() error {
	if _, err := l.file.Stat(); err != nil { // Closed already: the name may be another's by now.
		return err
	}
	return errors.Join(os.Remove(l.file.Name()), l.file.Close())
}
