//go:build !race

package arena

import "golang.org/x/sys/unix"

// macOS takes no advice on huge pages.
func refuseHugePages([]byte) {}

// discard lets the system take the memory when it needs it. If it refuses, the memory stays ours.
func discard(memory []byte) { _ = unix.Madvise(memory, unix.MADV_FREE) }

// zeroPages has to write, since here memory that is given up may keep its contents.
func zeroPages(memory []byte) { clear(memory) }
