//go:build !race

package arena

import "golang.org/x/sys/unix"

// The kernel may refuse advice (it may lack huge pages, or the memory may be locked). The arena
// is correct either way, so the errors are dropped.

// refuseHugePages keeps the kernel from backing memory with pages of 2 MB. The first write to one
// stalls while all of it is cleared, for milliseconds in a virtual machine, and the kernel makes
// more by filling in memory that has been given back.
func refuseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_NOHUGEPAGE) }

func discard(memory []byte) { _ = unix.Madvise(memory, unix.MADV_DONTNEED) }

// zeroPages relies on private memory reading as zeros once it has been given up.
func zeroPages(memory []byte) {
	if unix.Madvise(memory, unix.MADV_DONTNEED) != nil {
		clear(memory)
	}
}
