package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// SyncDir implements [FS]. Windows has no such call: NTFS journals changes of names itself.
func (OS) SyncDir(string) error { return nil }

// Lock implements [FS], with a file that nobody else may open and that goes when it is closed.
func (OS) Lock(path string) (io.Closer, error) {
	name, err := windows.UTF16PtrFromString(path + lockSuffix)
	if err != nil {
		return nil, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, unshared, nil,
		windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		err = ErrLocked
	}
	if err != nil {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path+lockSuffix), nil
}
