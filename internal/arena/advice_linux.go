//go:build !race

package arena

import "golang.org/x/sys/unix"

// The kernel may refuse advice (it may lack huge pages, or the memory may be locked). The arena
// is correct either way, so the errors are dropped.

func setHugePages(memory []byte, on bool) {
	advice := unix.MADV_NOHUGEPAGE
	if on {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(memory, advice)
}

func discard(memory []byte) { _ = unix.Madvise(memory, unix.MADV_DONTNEED) }
