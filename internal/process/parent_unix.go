//go:build unix

package process

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// WatchParent returns a function that waits until the process that started this one has ended.
//
// An orphan gets a new parent, so it is enough to look now and then. Linux could send a signal
// instead (PR_SET_PDEATHSIG), but does so as soon as the thread that started us ends, and test
// runners start programs from short-lived threads.
func WatchParent() (await func(), err error) {
	const lookEvery = 50 * time.Millisecond
	parent := os.Getppid()
	if adopted(parent) {
		return func() {}, nil
	}
	return func() {
		for os.Getppid() == parent {
			time.Sleep(lookEvery)
		}
	}, nil
}

// adopted reports whether the parent is a new one already. Its being process 1 proves nothing, as a
// test runner in a container often is. But a process is in its first parent's session, unless it
// leads one of its own.
func adopted(parent int) bool {
	own, ownErr := unix.Getsid(0)
	parents, parentsErr := unix.Getsid(parent)
	return ownErr == nil && parentsErr == nil && own != os.Getpid() && own != parents
}
