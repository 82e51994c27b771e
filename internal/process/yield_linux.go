package process

import "golang.org/x/sys/unix"

// Yield lets another thread that is waiting for this core run. A goroutine that does a long job
// calls it often, or the event loop would wait for whole time slices when they share a core.
func Yield() { _, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) } // It cannot fail.
