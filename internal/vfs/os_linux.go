package vfs

import (
	"os"

	"golang.org/x/sys/unix"

	"miniredisd/internal/process"
)

// Linux works on a file's cached pages in the thread that asks, for about 15 ms in each 100 MB: to
// send them to the disk in fsync, and to free them when the file is replaced. An event loop on the
// same core would wait all that time, so a Draft has both done a little at a time.
//
// These calls only move work forward. If one fails, Sync or Rename does the work, and reports.

func (f osFile) startSync() { _ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) }

func (OS) uncache(path string) {
	const step = 4 << 20
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer func() { _ = f.Close() }() // Nothing was written.
	size, _ := osFile{f}.Size()
	for at := int64(0); at < size; at += step {
		_ = unix.Fadvise(int(f.Fd()), at, step, unix.FADV_DONTNEED)
		process.Yield()
	}
}

var (
	_ syncStarter = osFile{}
	_ uncacher    = OS{}
)
