package process

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// WatchParent returns a function that waits until the process that started this one has ended.
func WatchParent() (await func(), err error) {
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return func() {}, nil // There is no such process any more.
	} else if err != nil {
		return nil, fmt.Errorf("cannot watch the parent process: %w", err)
	}
	return func() {
		_, _ = windows.WaitForSingleObject(parent, windows.INFINITE) // It fails only for a bad handle.
	}, nil
}
